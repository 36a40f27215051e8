// Turns by theta radians about the y axis.
mat4 rotate_about_y(float theta) {
    float cosine = cos(theta), sine = sin(theta);
    return transpose(mat4(
        cosine, 0.0, sine,   0.0,
        0.0,    1.0, 0.0,    0.0,
        -sine,  0.0, cosine, 0.0,
        0.0,    0.0, 0.0,    1.0));
}
