// Turns by theta radians about the y axis.
mat4 rotate_about_y(float theta) {
    mat4 m = identity();
    m[0].xz = vec2(cos(theta), -sin(theta));
    m[2].xz = vec2(sin(theta), cos(theta));
    return m;
}
