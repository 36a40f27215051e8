// Scales by s along every axis.
mat4 uniform_scale(float s) {
    mat4 scaling = s * identity();
    scaling[3][3] = 1.0;
    return scaling;
}
