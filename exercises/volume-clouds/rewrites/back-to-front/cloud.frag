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
const int STEPS = 64;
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

float density(vec3 p) {
    return texture(volume, (p + 1.0) / 2.0).x;
}

float henyeyGreenstein(float mu, float g) {
    float base = 1.0 + g * g - 2.0 * g * mu;
    return (1.0 - g * g) / (base * sqrt(base)) / (4.0 * PI);
}

vec3 lightAt(vec3 p, vec3 dir) {
    float total = 0.0;
    for (int j = 1; j <= SUN_STEPS; j++) {
        total += density(p + toSun * SUN_STRIDE * (float(j) - 0.5));
    }
    return sunColor * exp(-extinction * SUN_STRIDE * total) * henyeyGreenstein(dot(toSun, dir), anisotropy) + ambient;
}

void main() {
    vec3 dir = normalize(sight);
    vec2 hit = throughCube(dir);
    vec3 color = sky(dir);
    if (hit.y > hit.x) {
        float dt = (hit.y - hit.x) / float(STEPS);
        for (int i = STEPS - 1; i >= 0; i--) {
            vec3 p = eye + dir * (hit.x + dt * (float(i) + 0.5));
            float alpha = 1.0 - exp(-density(p) * extinction * dt);
            color = mix(color, lightAt(p, dir), alpha);
        }
    }
    outColor = vec4(color, 1.0);
}
