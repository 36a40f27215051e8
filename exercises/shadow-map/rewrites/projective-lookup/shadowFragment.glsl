#version 100
// The first pass, seen from the light: it stores each fragment's depth.
precision highp float;

// A depth from 0 to 1 as four digits of base 256, the highest in red.
vec4 pack(float depth) {
    float afterRed = fract(depth * 256.0);
    float afterGreen = fract(afterRed * 256.0);
    float afterBlue = fract(afterGreen * 256.0);
    return vec4(depth - afterRed / 256.0,
                afterRed - afterGreen / 256.0,
                afterGreen - afterBlue / 256.0,
                afterBlue);
}

void main() {
    gl_FragColor = pack(gl_FragCoord.z);
}
