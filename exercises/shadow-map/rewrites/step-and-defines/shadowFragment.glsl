#version 100
// The first pass, seen from the light: it stores each fragment's depth.
precision highp float;

#define BASE 256.0
#define SHIFTS vec4(1.0, BASE, BASE * BASE, BASE * BASE * BASE)

void main() {
    vec4 tails = fract(SHIFTS * gl_FragCoord.z);
    tails.xyz -= tails.yzw / BASE;
    gl_FragColor = tails;
}
