#version 330 core
// The fewest steps and halvings, all in main. The march ends where the ray leaves the screen.

in vec2 uv;

uniform sampler2D colorTex;
uniform sampler2D normalTex;
uniform sampler2D depthTex;
uniform mat4 clipFromView;
uniform mat4 viewFromClip;
uniform float reach;
uniform float thickness;

out vec4 outColor;

vec3 unproject(vec2 st) {
    vec4 ndc = vec4(st * 2.0 - 1.0, texture(depthTex, st).x * 2.0 - 1.0, 1.0);
    vec4 v = viewFromClip * ndc;
    return v.xyz / v.w;
}

vec2 project(vec3 v) {
    vec4 c = clipFromView * vec4(v, 1.0);
    c /= c.w;
    return (c.xy + 1.0) / 2.0;
}

void main() {
    vec3 base = texture(colorTex, uv).rgb;
    vec4 g = texture(normalTex, uv);
    outColor = vec4(base, 1.0);
    if (g.a == 0.0) return;

    vec3 N = normalize(g.xyz);
    vec3 P = unproject(uv);
    vec3 R = normalize(reflect(normalize(P), N));
    P += N * 0.03;

    float dt = reach / 48.0;
    float t = 0.0;
    bool found = false;
    for (int i = 0; i < 48; ++i) {
        t += dt;
        vec3 Q = P + R * t;
        vec2 st = project(Q);
        if (st.x < 0.0 || st.x > 1.0 || st.y < 0.0 || st.y > 1.0) break;
        float diff = unproject(st).z - Q.z;
        if (diff > 0.0 && diff < thickness) {
            found = true;
            break;
        }
    }
    if (!found) return;

    float lo = t - dt, hi = t;
    for (int i = 0; i < 5; ++i) {
        float mid = (lo + hi) / 2.0;
        vec3 Q = P + R * mid;
        if (unproject(project(Q)).z > Q.z) hi = mid;
        else lo = mid;
    }
    vec2 st = project(P + R * lo);
    float edge = min(min(st.x, 1.0 - st.x), min(st.y, 1.0 - st.y));
    float k = g.a * clamp(edge / 0.15, 0.0, 1.0) * (1.0 - lo / reach);
    outColor.rgb = base * (1.0 - k) + texture(colorTex, st).rgb * k;
}
