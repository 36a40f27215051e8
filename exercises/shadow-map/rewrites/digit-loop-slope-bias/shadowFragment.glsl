#version 100
// The first pass, seen from the light: it stores each fragment's depth.
precision highp float;

// A depth from 0 to 1 as four digits of base 256, the highest in red.
vec4 pack(float depth) {
    vec4 digits = vec4(0.0);
    float rest = depth;
    for (int i = 0; i < 4; i++) {
        rest *= 256.0;
        digits[i] = floor(rest);
        rest -= digits[i];
    }
    return digits / 256.0;
}

void main() {
    gl_FragColor = pack(gl_FragCoord.z);
}
