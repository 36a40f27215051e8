#version 330 core
// Gives each pixel its line of sight in world space.

in vec2 corner;

uniform mat4 viewFromClip;
uniform mat3 worldFromView;

out vec3 sight;

void main() {
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
    vec4 inView = viewFromClip * gl_Position;
    sight = worldFromView * (inView.xyz / inView.w);
}
