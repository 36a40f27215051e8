// Moves by t. A constructor takes one column after another.
mat4 translate(vec3 t) {
    mat4 m = identity();
    m[3].xyz = t;
    return m;
}
