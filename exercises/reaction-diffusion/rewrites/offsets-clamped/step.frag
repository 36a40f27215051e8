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

void main() {
    if (frame == 0) {
        state = start();
        return;
    }
    vec4 c = texture(previous, uv);
    vec4 sum = 4.0 * textureOffset(previous, uv, ivec2(0, 1));
    sum += 4.0 * textureOffset(previous, uv, ivec2(0, -1));
    sum += 4.0 * textureOffset(previous, uv, ivec2(1, 0));
    sum += 4.0 * textureOffset(previous, uv, ivec2(-1, 0));
    sum += textureOffset(previous, uv, ivec2(1, 1)) + textureOffset(previous, uv, ivec2(-1, -1));
    sum += textureOffset(previous, uv, ivec2(-1, 1)) + textureOffset(previous, uv, ivec2(1, -1));
    vec4 spread = sum / 20.0 - c;
    float meetings = c.r * pow(c.g, 2.0);
    float newA = c.r + diffusion.r * spread.r - meetings + feed - feed * c.r;
    float newB = c.g + diffusion.g * spread.g + meetings - kill * c.g - feed * c.g;
    state = vec2(clamp(newA, 0.0, 1.0), clamp(newB, 0.0, 1.0));
}
