#version 330 core
// One step of the Gray-Scott model. Each texel holds two chemicals: a in red, and b in green.

in vec2 uv;

uniform sampler2D previous; // what this pass wrote in the frame before; it repeats at its edges
uniform int frame;
uniform vec2 diffusion; // of a and of b
uniform float feed;
uniform float kill;

out vec2 state;

// A dish full of a, with scattered drops of b.
vec2 start() {
    vec2 turned = 6.2831853 * uv;
    float waves = sin(3.0 * turned.x + 2.0 * sin(turned.y)) * sin(4.0 * turned.y + 1.5 * sin(2.0 * turned.x + 1.0));
    float drop = smoothstep(0.7, 0.9, waves);
    return vec2(1.0 - 0.5 * drop, 0.6 * drop);
}

const float KERNEL[9] = float[](0.05, 0.2, 0.05, 0.2, -1.0, 0.2, 0.05, 0.2, 0.05);

void main() {
    if (frame == 0) {
        state = start();
        return;
    }
    ivec2 size = textureSize(previous, 0);
    ivec2 cell = ivec2(gl_FragCoord.xy);
    vec2 lap = vec2(0.0);
    for (int i = 0; i < 9; i++) {
        ivec2 other = (cell + ivec2(i % 3 - 1, i / 3 - 1) + size) % size;
        lap += KERNEL[i] * texelFetch(previous, other, 0).xy;
    }
    float a = texelFetch(previous, cell, 0).x;
    float b = texelFetch(previous, cell, 0).y;
    float da = diffusion.x * lap.x - a * b * b + feed * (1.0 - a);
    float db = diffusion.y * lap.y + a * b * b - (kill + feed) * b;
    state = vec2(a + da, b + db);
}
