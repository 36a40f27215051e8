#version 330 core
// One variable, changed in place.

in vec2 uv;
uniform sampler2D scene;
uniform sampler2D bloom;
uniform float strength;
uniform float exposure;
out vec4 outColor;

void main() {
    vec3 c = texelFetch(scene, ivec2(gl_FragCoord.xy), 0).rgb;
    c += texture(bloom, uv).rgb * strength;
    c *= exposure;
    c = vec3(1.0) - exp(-c);
    c = pow(c, vec3(0.4545));
    outColor = vec4(c, 1.0);
}
