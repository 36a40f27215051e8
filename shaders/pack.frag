// Packs a linear picture exactly as `Frame::new` does, the top row first. It tests a float's bits,
// since a driver may assume that no number is NaN.

uniform sampler2D picture, signals;
uniform bool hasSignals;
uniform vec3 background;

layout(location = 0) out uint texel;

const uint SIGN = 0x80000000u, INFINITY = 0x7f800000u, ONE = 0x3f800000u;

uint steps(uint bits) {
    uint clamped = bits > INFINITY ? 0u : min(bits, ONE);
    return uint(roundEven(uintBitsToFloat(clamped) * 1020.0));
}

bool differs(uint bits, float other) {
    uint theirs = floatBitsToUint(other);
    return bits != theirs && ((bits | theirs) & ~SIGN) != 0u;
}

void main() {
    ivec2 at = ivec2(gl_FragCoord.x, float(textureSize(picture, 0).y) - gl_FragCoord.y);
    uvec4 bits = floatBitsToUint(texelFetch(picture, at, 0));

    bool covered = differs(bits.r, background.r) || differs(bits.g, background.g) || differs(bits.b, background.b);
    float signal = hasSignals ? texelFetch(signals, at, 0).r : 0.0;
    bool finite = all(lessThan(bits.rgb & ~SIGN, uvec3(INFINITY)));
    uint flags = uint(covered && signal >= 0.0) << 30 | uint(!finite) << 31;

    texel = signal <= 0.0 ? steps(bits.r) | steps(bits.g) << 10 | steps(bits.b) << 20 | flags : ~0u;
}
