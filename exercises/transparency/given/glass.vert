#version 330 core
// One mesh is drawn nine times. Its instance's number gives each copy its place, its colour and its opacity.

in vec4 position;
in vec3 normal;

uniform mat4 worldFromModel;
uniform mat3 normalWorldFromModel;
uniform mat4 viewFromWorld;
uniform mat4 clipFromView;
uniform float opacity;

out vec4 glass;
out float viewDepth;

const float TURN = 6.2831853;

void main() {
    // Neighbours in the ring are far apart in the order of drawing.
    float share = float(4 * gl_InstanceID % 9) / 9.0;
    float c = cos(TURN * share), s = sin(TURN * share);
    mat3 turn = mat3(c, 0.0, -s, 0.0, 1.0, 0.0, s, 0.0, c);
    vec4 inView = viewFromWorld * vec4(turn * ((worldFromModel * position).xyz + vec3(1.3, 0.0, 0.0)), 1.0);
    vec3 n = normalize(mat3(viewFromWorld) * turn * normalWorldFromModel * normal);

    // It is denser at its rim, and has a highlight.
    float rim = pow(1.0 - min(abs(dot(n, normalize(inView.xyz))), 1.0), 2.0);
    float highlight = smoothstep(0.93, 1.0, dot(n, normalize(vec3(-0.4, 0.5, 0.8))));
    glass.rgb = mix(0.55 + 0.45 * cos(TURN * (share + vec3(0.0, 0.33, 0.67))), vec3(1.0), highlight);
    glass.a = mix(opacity * (0.6 + 0.2 * float(gl_InstanceID % 3)), 0.9, max(0.7 * rim, 0.6 * highlight));
    viewDepth = -inView.z;
    gl_Position = clipFromView * inView;
}
