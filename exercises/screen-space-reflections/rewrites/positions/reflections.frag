#version 330 core
// Moves a point and not a distance, by the most steps. It halves by going back and forth, and fetches depths by texel.

in vec2 uv;

uniform sampler2D colorTex;
uniform sampler2D normalTex;
uniform sampler2D depthTex;
uniform mat4 clipFromView;
uniform mat4 viewFromClip;
uniform float reach;
uniform float thickness;

out vec4 outColor;

#define MAX_STEPS 200
#define REFINEMENTS 8

vec2 toScreen(vec3 p) {
    vec4 h = clipFromView * vec4(p, 1);
    return h.xy / h.w * 0.5 + 0.5;
}

vec3 scenePosition(vec2 s) {
    ivec2 size = textureSize(depthTex, 0);
    float d = texelFetch(depthTex, clamp(ivec2(s * vec2(size)), ivec2(0), size - 1), 0).r;
    vec4 h = viewFromClip * (vec4(s, d, 1) * 2.0 - 1.0);
    return h.xyz / h.w;
}

bool trace(vec3 start, vec3 direction, out vec3 p) {
    vec3 delta = direction * reach / MAX_STEPS;
    p = start;
    for (int n = 0; n < MAX_STEPS; n++) {
        p += delta;
        float surfaceZ = scenePosition(toScreen(p)).z;
        if (p.z >= surfaceZ || p.z <= surfaceZ - thickness) continue;
        delta *= 0.5;
        p -= delta;
        for (int r = 0; r < REFINEMENTS; r++) {
            delta *= 0.5;
            p += p.z < scenePosition(toScreen(p)).z ? -delta : delta;
        }
        return true;
    }
    return false;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 result = texelFetch(colorTex, pixel, 0).rgb;
    vec4 normal = texelFetch(normalTex, pixel, 0);
    vec3 position = scenePosition(uv);
    vec3 toEye = normalize(-position);
    vec3 direction = 2.0 * dot(toEye, normal.xyz) * normal.xyz - toEye;
    vec3 start = position + 0.03 * normal.xyz;
    vec3 end;
    if (normal.w > 0.0 && trace(start, direction, end)) {
        vec2 s = toScreen(end);
        vec2 fromCentre = abs(s - 0.5);
        float border = clamp((0.5 - max(fromCentre.x, fromCentre.y)) / 0.15, 0.0, 1.0);
        float range = max(1.0 - distance(start, end) / reach, 0.0);
        result = mix(result, textureLod(colorTex, s, 0.0).rgb, normal.w * border * range);
    }
    outColor = vec4(result, 1);
}
