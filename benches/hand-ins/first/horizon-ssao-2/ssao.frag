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
    float horizon = 0.5 * PI;
    // TODO: walk outward, and take away the sky that each new horizon hides.
    for (int i = 1; i <= 20; ++i) {
        vec4 other = texture(posTex, uv + 0.0025 * i * direction);
        if (other.w > 0.5 && distance(other.xyz, p) > 0.0001) {
            float c = dot(normalize(other.xyz - p), n);
            horizon = min(horizon, acos(clamp(c, -1.0, 1.0)));
        }
    }
    return sin(horizon);
}

void main() {
    vec4 surface = texture(posTex, uv);
    if (surface.w == 0.0) {
        outColor = vec4(BACKGROUND, 1.0);
        return;
    }
    vec3 n = texture(normalTex, uv).xyz;
    vec3 color = texture(colorTex, uv).rgb;

    float ao = 0.0;
    for (int k = 0; k < 25; ++k) {
        float a = 2.0 * PI * k / 25.0;
        ao += opennessAlong(vec2(cos(a), sin(a)), surface.xyz, n) / 25.0;
    }
    outColor = vec4(color * ao, 1.0);
}
