// Moves by t. A constructor takes one column after another.
mat4 translate(vec3 t) {
    return mat4(mat4x3(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1), t));
}
