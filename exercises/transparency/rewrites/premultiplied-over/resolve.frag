#version 330 core
// Makes one premultiplied layer of all the glass, and lays it over the scene.

in vec2 uv;
uniform sampler2D opaqueTex;
uniform sampler2D accumulatedTex;
uniform sampler2D revealedTex;
out vec4 outColor;

vec4 over(vec4 front, vec4 back) {
    return front + (1.0 - front.a) * back;
}

void main() {
    vec4 accum = texture(accumulatedTex, uv);
    float alpha = 1.0 - texture(revealedTex, uv).r;
    vec4 layer = alpha * vec4(accum.rgb / clamp(accum.a, 1e-4, 5e4), 1.0);
    outColor = over(layer, vec4(texture(opaqueTex, uv).rgb, 1.0));
}
