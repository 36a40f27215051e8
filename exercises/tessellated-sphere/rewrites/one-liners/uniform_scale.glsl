// Scales by s along every axis.
mat4 uniform_scale(float s) {
    return mat4(mat3(s));
}
