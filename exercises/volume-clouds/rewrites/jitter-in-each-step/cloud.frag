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
const int STEPS = 128;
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

uint seed;

float random() {
    seed = seed * 747796405u + 2891336453u;
    uint word = ((seed >> ((seed >> 28u) + 4u)) ^ seed) * 277803737u;
    return float(((word >> 22u) ^ word) >> 8u) / 16777216.0;
}

float beer(vec3 p, float span) {
    return exp(-extinction * span * texture(volume, 0.5 + 0.5 * p).r);
}

void main() {
    seed = uint(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u;
    vec3 ray = normalize(sight);
    vec2 range = throughCube(ray);
    vec3 scattered = vec3(0.0);
    float transmittance = 1.0;
    if (range.x < range.y) {
        float lobe = 1.0 + anisotropy * (anisotropy - 2.0 * dot(ray, toSun));
        vec3 sun = sunColor * (1.0 - anisotropy * anisotropy) / (4.0 * PI * pow(lobe, 1.5));
        float span = (range.y - range.x) / float(STEPS);
        for (int i = 0; i < STEPS; i++) {
            vec3 p = eye + ray * (range.x + span * (float(i) + random()));
            vec3 direct = sun;
            for (int k = 0; k < SUN_STEPS; k++) direct *= beer(p + toSun * (float(k) + 0.5) * SUN_STRIDE, SUN_STRIDE);
            float after = transmittance * beer(p, span);
            scattered += (transmittance - after) * (direct + ambient);
            transmittance = after;
        }
    }
    outColor = vec4(scattered + transmittance * sky(ray), 1.0);
}
