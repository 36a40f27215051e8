// From the unit sphere to world space. The planet stays as it is.
mat4 model(bool is_moon, float time) {
    return is_moon ? rotate_about_y(radians(90.0 * time)) * translate(vec3(2, 0, 0)) * uniform_scale(0.3) : identity();
}
