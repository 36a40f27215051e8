// Moves by t. A constructor takes one column after another.
mat4 translate(vec3 t) {
    // TODO
    return identity();
}
