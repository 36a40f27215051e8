// From the unit sphere to world space. The planet stays as it is.
mat4 model(bool is_moon, float time) {
    const float SIZE = 0.3;
    const float ORBIT = 2.0;
    const float PERIOD = 4.0;

    mat4 m = identity();
    if (is_moon) {
        m = uniform_scale(SIZE) * m;
        m = translate(vec3(ORBIT, 0.0, 0.0)) * m;
        m = rotate_about_y(2.0 * M_PI * fract(time / PERIOD)) * m;
    }
    return m;
}
