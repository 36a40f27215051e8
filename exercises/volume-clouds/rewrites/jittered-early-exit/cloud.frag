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
const int STEPS = 32;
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

float hash(vec2 p) {
    return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453);
}

void main() {
    vec3 ray = normalize(sight);
    vec2 range = throughCube(ray);
    vec3 scattered = vec3(0.0);
    float transmittance = 1.0;
    if (range.x < range.y) {
        float ds = (range.y - range.x) / STEPS;
        float g2 = anisotropy * anisotropy;
        float hg = 0.25 / PI * (1.0 - g2) * pow(1.0 + g2 - 2.0 * anisotropy * dot(ray, toSun), -1.5);
        float t = range.x + ds * hash(gl_FragCoord.xy);
        for (int i = 0; i < STEPS; i++, t += ds) {
            vec3 pos = eye + t * ray;
            float d = texture(volume, pos * 0.5 + 0.5).r;
            if (d < 0.001) continue;
            float shadow = 1.0;
            vec3 q = pos + 0.5 * SUN_STRIDE * toSun;
            for (int k = 0; k < SUN_STEPS; k++) {
                shadow *= exp(-texture(volume, q * 0.5 + 0.5).r * extinction * SUN_STRIDE);
                q += SUN_STRIDE * toSun;
            }
            float through = exp(-d * extinction * ds);
            scattered += (sunColor * shadow * hg + ambient) * (1.0 - through) * transmittance;
            transmittance *= through;
            if (transmittance < 0.01) break;
        }
    }
    outColor = vec4(scattered + transmittance * sky(ray), 1.0);
}
