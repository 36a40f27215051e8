#version 330 core
// Leaves early, and scales the colour to its new luminance.

in vec2 uv;
uniform sampler2D scene;
uniform float threshold;
out vec4 bright;

const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);

void main() {
    bright = vec4(0.0);
    vec3 color = textureLod(scene, uv, 0.0).rgb;
    float y = dot(color, LUMA);
    float excess = y - threshold;
    if (excess <= 0.0) return;
    vec3 hue = color / y;
    bright.rgb = hue * excess;
}
