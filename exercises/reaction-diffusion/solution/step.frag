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

vec2 neighbour(float x, float y) {
    return texture(previous, uv + vec2(x, y) / vec2(textureSize(previous, 0))).rg;
}

void main() {
    if (frame == 0) {
        state = start();
        return;
    }
    vec2 here = texture(previous, uv).rg;
    vec2 sides = neighbour(1.0, 0.0) + neighbour(-1.0, 0.0) + neighbour(0.0, 1.0) + neighbour(0.0, -1.0);
    vec2 corners = neighbour(1.0, 1.0) + neighbour(-1.0, 1.0) + neighbour(1.0, -1.0) + neighbour(-1.0, -1.0);
    vec2 laplacian = 0.2 * sides + 0.05 * corners - here;
    vec2 spread = diffusion * laplacian;
    float reaction = here.x * here.y * here.y;
    vec2 supply = vec2(feed * (1.0 - here.x), -(kill + feed) * here.y);
    state = here + spread + vec2(-reaction, reaction) + supply;
}
