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

const float bias = 0.2;

// How open the sky is, from 0 to 1, over the point p with normal n, along one unit direction in uv.
float opennessAlong(vec2 direction, vec3 p, vec3 n) {
    vec2 texelSize = 1.0 / vec2(textureSize(posTex, 0));
    float openness = 1.0;
    float horizon = radians(90.0) - bias;
    for (int i = 1; i <= SAMPLES; ++i) {
        // get sample position
        vec2 offset = direction * float(i) * texelSize;
        vec4 samplePos = texture(posTex, uv + offset);
        if (samplePos.w == 0.0 || samplePos.xyz == p)
            continue;

        float angle = acos(clamp(dot(n, normalize(samplePos.xyz - p)), -1.0, 1.0));
        // range check & accumulate
        float d = min(distance(samplePos.xyz, p), 1.0);
        float rangeCheck = 1.0 - d * d;
        if (angle < horizon) {
            openness -= (sin(horizon) - sin(angle)) * rangeCheck;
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
    vec3 n = normalize(texture(normalTex, uv).xyz);
    vec3 color = texture(colorTex, uv).rgb;

    float ao = 0.0;
    for (int k = 0; k < DIRECTIONS; ++k) {
        float a = PI * float(k) / float(DIRECTIONS);
        ao += opennessAlong(vec2(cos(a), sin(a)), surface.xyz, n);
    }
    ao = clamp(ao / float(DIRECTIONS), 0.0, 1.0);
    outColor = vec4(color * pow(ao, 1.0 / CONTRAST), 1.0);
}
