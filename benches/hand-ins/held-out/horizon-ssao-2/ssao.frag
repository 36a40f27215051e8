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
    // TODO: walk outward, and take away the sky that each new horizon hides.
    float best = 0.0; // cosine of the highest thing so far
    vec2 at = uv;
    for (int s = 0; s < SAMPLES; s++) {
        at += direction * SPACING;
        vec4 Q = texture(posTex, at);
        if (Q.w < 0.5) continue;
        if (distance(Q.xyz, p) < 1e-5) continue;
        best = max(best, dot(normalize(Q.xyz - p), n));
    }
    openness = sqrt(max(1.0 - best * best, 0.0));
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

    float ao = 0.0;
    for (int slice = 0; slice < DIRECTIONS; slice++) {
        float phi = slice * PI / DIRECTIONS;
        ao += opennessAlong(vec2(cos(phi), sin(phi)), surface.xyz, n) / DIRECTIONS;
    }
    outColor = vec4(color * ao, 1.0);
}
