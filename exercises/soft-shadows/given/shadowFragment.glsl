#version 100
// The first pass, seen from the light: it stores each fragment's depth.
precision highp float;

// A depth from 0 to 1 as four digits of base 256, the highest in red.
vec4 pack(float depth) {
    vec4 tails = fract(depth * vec4(1.0, 256.0, 65536.0, 16777216.0));
    return tails - vec4(tails.gba, 0.0) / 256.0;
}

void main() {
    gl_FragColor = pack(gl_FragCoord.z);
}
