#version 100
// The first pass, seen from the light: it stores each fragment's depth.
precision highp float;

// A depth from 0 to 1 as four digits of base 256, the highest in red.
vec4 pack(float depth) {
    // TODO: spread the depth over the four channels.
    return vec4(1.0);
}

void main() {
    // TODO: pack this fragment's depth.
    gl_FragColor = pack(1.0);
}
