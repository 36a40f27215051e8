// Turns by theta radians about the y axis.
mat4 rotate_about_y(float theta) {
    float c = cos(theta);
    float s = sin(theta);
    return mat4(
        c, 0.0, -s, 0.0,
        0.0, 1.0, 0.0, 0.0,
        s, 0.0, c, 0.0,
        0.0, 0.0, 0.0, 1.0);
}
