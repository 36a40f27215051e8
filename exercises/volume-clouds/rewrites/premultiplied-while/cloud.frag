#version 330 core
// A cloud in the cube from -1 to 1, which dims the sky and scatters the sun. All is in world space and linear light.

in vec3 sight; // not of unit length

uniform sampler3D volume; // red: the density, from 0 to 1
uniform vec3 eye;
uniform vec3 toSun; // of unit length
uniform vec3 sunColor;
uniform vec3 ambient;
uniform float extinction; // for each unit of length, at a density of 1
uniform float anisotropy;

out vec4 outColor;

const float PI = 3.14159265;
const int STEPS = 100;
const int SUN_STEPS = 5;
const float SUN_STRIDE = 0.15;

vec3 sky(vec3 ray) {
    return mix(vec3(0.3, 0.42, 0.62), vec3(0.03, 0.12, 0.42), smoothstep(-0.4, 0.5, ray.y));
}

// The distances at which the ray enters and leaves the cube. If it misses, the first is the greater.
vec2 throughCube(vec3 ray) {
    vec3 middle = -eye / ray;
    vec3 span = abs(1.0 / ray);
    vec3 enter = middle - span, leave = middle + span;
    return vec2(max(max(enter.x, enter.y), max(enter.z, 0.0)), min(min(leave.x, leave.y), leave.z));
}

float cloud(vec3 p) {
    return extinction * texture(volume, p / 2.0 + 0.5).r;
}

vec4 slab(vec3 p, float thickness, float phase) {
    float depth = 0.0;
    for (float s = 0.5 * SUN_STRIDE; s < float(SUN_STEPS) * SUN_STRIDE; s += SUN_STRIDE) {
        depth += cloud(p + s * toSun) * SUN_STRIDE;
    }
    float opacity = 1.0 - exp(-cloud(p) * thickness);
    return vec4(ambient + exp(-depth) * phase * sunColor, 1.0) * opacity;
}

void main() {
    vec3 rd = normalize(sight);
    vec2 range = throughCube(rd);
    float g = anisotropy;
    float phase = (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * dot(rd, toSun), 1.5));
    float stepSize = (range.y - range.x) / float(STEPS);
    vec4 sum = vec4(0.0);
    float t = range.x;
    for (int i = 0; i < STEPS && t < range.y; i++) {
        sum += (1.0 - sum.a) * slab(eye + rd * t, stepSize, phase);
        t += stepSize;
        if (sum.a > 0.99) {
            sum.a = 1.0;
            break;
        }
    }
    outColor = vec4(sum.rgb + (1.0 - sum.a) * sky(rd), 1.0);
}
