// From the unit sphere to world space. The planet stays as it is.
mat4 model(bool is_moon, float time) {
    // TODO: shrink the moon, move it out, and turn it about the planet.
    return identity();
}
