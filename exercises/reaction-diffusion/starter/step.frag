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
    vec2 here = texture(previous, uv).rg;
    // TODO: let the chemicals spread, react, and be fed and removed.
    state = here;
}
