// Stand-ins for built-in functions that OpenGL 4.1 or 3.3 lacks, one to a paragraph.

#define sg_dFdxFine dFdx

#define sg_dFdyFine dFdy

#define sg_fwidthFine fwidth

#define sg_dFdxCoarse dFdx

#define sg_dFdyCoarse dFdy

#define sg_fwidthCoarse fwidth

uint sg_packUnorm2x16(vec2 v) {
    uvec2 steps = uvec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0));
    return steps.x | steps.y << 16;
}

vec2 sg_unpackUnorm2x16(uint word) {
    return vec2(word & 0xffffu, word >> 16) / 65535.0;
}

uint sg_packSnorm2x16(vec2 v) {
    uvec2 steps = uvec2(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0)));
    return steps.x & 0xffffu | steps.y << 16;
}

vec2 sg_unpackSnorm2x16(uint word) {
    return max(vec2(int(word << 16) >> 16, int(word) >> 16) / 32767.0, -1.0);
}

uint sg_packHalf2x16(vec2 v) {
    uvec2 bits = floatBitsToUint(v), size = bits & 0x7fffffffu, halves;
    // The exponent loses 112, and the 13 bits that are dropped round to even.
    uvec2 normal = min((size - 0x38000000u + 0xfffu + (size >> 13 & 1u)) >> 13, 0x7c00u);
    uvec2 tiny = uvec2(roundEven(min(abs(v), 1.0) * 16777216.0));
    halves.x = size.x > 0x7f800000u ? 0x7e00u : size.x < 0x38800000u ? tiny.x : normal.x;
    halves.y = size.y > 0x7f800000u ? 0x7e00u : size.y < 0x38800000u ? tiny.y : normal.y;
    halves |= bits >> 16 & 0x8000u;
    return halves.x | halves.y << 16;
}

vec2 sg_unpackHalf2x16(uint word) {
    uvec2 halves = uvec2(word & 0xffffu, word >> 16), size = halves & 0x7fffu, bits;
    uvec2 tiny = floatBitsToUint(vec2(size) / 16777216.0), normal = (size << 13) + 0x38000000u;
    bits.x = size.x < 0x400u ? tiny.x : size.x < 0x7c00u ? normal.x : normal.x | 0x7f800000u;
    bits.y = size.y < 0x400u ? tiny.y : size.y < 0x7c00u ? normal.y : normal.y | 0x7f800000u;
    return uintBitsToFloat(bits | (halves & 0x8000u) << 16);
}
