// Turns by theta radians about the y axis.
mat4 rotate_about_y(float theta) {
    return mat4(mat3(cos(theta), 0, -sin(theta), 0, 1, 0, sin(theta), 0, cos(theta)));
}
