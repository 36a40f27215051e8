// From the unit sphere to world space. The planet stays as it is.
mat4 model(bool is_moon, float time) {
    const float SIZE = 0.3;
    const float ORBIT = 2.0;
    const float PERIOD = 4.0;
    if (!is_moon) {
        return identity();
    }
    float angle = 2.0 * M_PI * time / PERIOD;
    return rotate_about_y(angle) * translate(vec3(ORBIT, 0.0, 0.0)) * uniform_scale(SIZE);
}
