// From the unit sphere to world space. The planet stays as it is.
mat4 model(bool is_moon, float time) {
    float moon = float(is_moon);
    mat4 shrink = uniform_scale(mix(1.0, 0.3, moon));
    mat4 moveOut = translate(vec3(2.0 * moon, 0.0, 0.0));
    mat4 orbit = rotate_about_y(-0.5 * M_PI * time * moon);
    return orbit * moveOut * shrink;
}
