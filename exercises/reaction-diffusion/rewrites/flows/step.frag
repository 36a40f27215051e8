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

vec2 inflow(vec2 own) {
    vec2 total = vec2(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            if (x == 0 && y == 0) continue;
            float weight = (x == 0 || y == 0) ? 0.2 : 0.05;
            total += weight * (texture(previous, fract(uv + vec2(x, y) / 96.0)).rg - own);
        }
    }
    return total;
}

void main() {
    vec2 old = texture(previous, uv).rg;
    vec2 now = old;
    now += inflow(old) * diffusion;
    now += vec2(-1.0, 1.0) * (old.y * old.y) * old.x;
    now.x += (1.0 - old.x) * feed;
    now.y -= old.y * (feed + kill);
    state = frame > 0 ? now : start();
}
