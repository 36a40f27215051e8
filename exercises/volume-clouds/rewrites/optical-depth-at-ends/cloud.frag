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
const int STEPS = 40;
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

float sigmaAt(vec3 p) {
    if (any(greaterThan(abs(p), vec3(1.0)))) return 0.0;
    return textureLod(volume, 0.5 * (p + vec3(1.0)), 0.0).r * extinction;
}

void main() {
    vec3 v = normalize(sight);
    vec2 ends = throughCube(v);
    if (ends.x >= ends.y) {
        outColor = vec4(sky(v), 1.0);
        return;
    }
    vec3 entry = eye + ends.x * v, leave = eye + ends.y * v;
    float h = distance(entry, leave) / float(STEPS);
    float tau = 0.0, sunShare = 0.0;
    for (int n = 1; n <= STEPS; n++) {
        vec3 p = mix(entry, leave, float(n) / float(STEPS));
        float before = exp(-tau);
        tau += sigmaAt(p) * h;
        float tauSun = 0.0;
        for (int m = 0; m < SUN_STEPS; m++) tauSun += sigmaAt(p + (m + 0.5) * SUN_STRIDE * toSun);
        sunShare += (before - exp(-tau)) * exp(-tauSun * SUN_STRIDE);
    }
    float g = anisotropy;
    float phase = (1.0 - g) * (1.0 + g) / (4.0 * PI * pow(length(v - g * toSun), 3.0));
    outColor = vec4(mix(ambient, sky(v), exp(-tau)) + sunShare * phase * sunColor, 1.0);
}
