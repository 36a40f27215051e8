// Scales by s along every axis.
mat4 uniform_scale(float s) {
    mat4 m = identity();
    for (int axis = 0; axis < 3; ++axis) {
        m[axis][axis] = s;
    }
    return m;
}
