// Moves by t. A constructor takes one column after another.
mat4 translate(vec3 t) {
    return transpose(mat4(
        1.0, 0.0, 0.0, t.x,
        0.0, 1.0, 0.0, t.y,
        0.0, 0.0, 1.0, t.z,
        0.0, 0.0, 0.0, 1.0));
}
