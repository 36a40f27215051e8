// Turns by theta radians about the y axis.
mat4 rotate_about_y(float theta) {
    // TODO
    return identity();
}
