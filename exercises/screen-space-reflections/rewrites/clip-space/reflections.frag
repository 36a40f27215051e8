#version 330 core
// Marches a share of the ray between its ends in clip space, where w is the distance ahead. It ends in the middle of the last interval.

in vec2 uv;

uniform sampler2D colorTex;
uniform sampler2D normalTex;
uniform sampler2D depthTex;
uniform mat4 clipFromView;
uniform mat4 viewFromClip;
uniform float reach;
uniform float thickness;

out vec4 outColor;

const int COUNT = 64;

float distanceAhead(vec2 coord) {
    return clipFromView[3][2] / (2.0 * texture(depthTex, coord).r - 1.0 + clipFromView[2][2]);
}

vec2 coordOf(vec4 clip) {
    return (clip.xy + clip.w) / (2.0 * clip.w);
}

float penetration(vec4 clip) {
    return clip.w - distanceAhead(coordOf(clip));
}

vec4 reflection(vec3 n) {
    vec3 view = vec3((2.0 * uv - 1.0) / vec2(clipFromView[0][0], clipFromView[1][1]), -1.0);
    vec3 from = view * distanceAhead(uv) + 0.03 * n;
    vec4 a = clipFromView * vec4(from, 1.0);
    vec4 b = clipFromView * vec4(from + reach * reflect(normalize(view), n), 1.0);
    int i = 1;
    while (i <= COUNT) {
        float depth = penetration(mix(a, b, float(i) / COUNT));
        if (0.0 < depth && depth < thickness) break;
        i++;
    }
    if (i > COUNT) return vec4(0.0);
    vec2 span = vec2(i - 1, i) / COUNT;
    for (int j = 0; j < 5; j++) {
        float centre = 0.5 * (span.x + span.y);
        span = penetration(mix(a, b, centre)) > 0.0 ? vec2(span.x, centre) : vec2(centre, span.y);
    }
    float share = 0.5 * (span.x + span.y);
    vec2 coord = coordOf(mix(a, b, share));
    vec2 ramps = clamp(min(coord, 1.0 - coord) / 0.15, 0.0, 1.0);
    return vec4(texture(colorTex, coord).rgb, min(ramps.x, ramps.y) * (1.0 - share));
}

void main() {
    vec4 own = texture(colorTex, uv);
    vec4 data = texture(normalTex, uv);
    vec4 seen = data.w > 0.0 ? reflection(data.xyz) : vec4(0.0);
    outColor = vec4(mix(own.rgb, seen.rgb, seen.a * data.w), 1.0);
}
