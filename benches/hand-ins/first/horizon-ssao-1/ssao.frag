#version 330 core
// Darkens each pixel by how much of its sky the nearby geometry hides.

in vec2 uv;

uniform sampler2D posTex;     // world position; w is 1 on geometry and 0 on background
uniform sampler2D normalTex;  // unit world normal
uniform sampler2D colorTex;

out vec4 outColor;

const float PI = 3.14159265;
const int DIRECTIONS = 25;
const int SAMPLES = 20;
const float SPACING = 0.0025;
const float CONTRAST = 3.5;
const vec3 BACKGROUND = vec3(1.0);

// How open the sky is, from 0 to 1, over the point p with normal n, along one unit direction in uv.
float opennessAlong(vec2 direction, vec3 p, vec3 n) {
    float openness = 1.0;
    float horizon = PI / 2.0;
    for (int i = 1; i <= SAMPLES; i++) {
        vec4 s = texture(posTex, uv + SPACING * float(i) * direction);
        if (s.w == 0.0 || s.xyz == p) continue;

        vec3 way = s.xyz - p;
        float angle = acos(clamp(dot(n, normalize(way)), -1.0, 1.0));
        float d = length(way);
        if (angle < horizon) {
            openness -= (sin(horizon) - sin(angle)) * (1.0 - d * d);
            horizon = angle;
        }
    }
    return openness;
}

void main() {
    vec4 surface = texture(posTex, uv);
    if (surface.w == 0.0) {
        outColor = vec4(BACKGROUND, 1.0);
        return;
    }
    vec3 n = texture(normalTex, uv).xyz;
    vec3 color = texture(colorTex, uv).rgb;

    float sum = 0.0;
    for (int k = 0; k < DIRECTIONS; k++) {
        float a = PI * float(k) / float(DIRECTIONS);
        sum += opennessAlong(vec2(cos(a), sin(a)), surface.xyz, n);
    }
    float mean = max(sum / float(DIRECTIONS), 0.0);
    outColor = vec4(pow(color * mean, vec3(CONTRAST)), 1.0);
}
