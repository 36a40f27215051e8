// Scales by s along every axis.
mat4 uniform_scale(float s) {
    // TODO
    return identity();
}
