#version 450
// Blinn-Phong lighting in camera space, from a light that travels with the camera.

layout(location = 0) in vec3 positionInView;
layout(location = 1) in vec3 normalInView;

layout(location = 0) out vec4 outColor;

const vec3 LIGHT_IN_VIEW = vec3(2.0, 4.0, 1.0);
const vec3 AMBIENT = vec3(0.1);
const vec3 DIFFUSE_COLOR = vec3(0.58, 0.15, 0.0);
const float SHININESS = 47.0;

void main() {
    vec3 n = normalize(normalInView);
    vec3 l = normalize(LIGHT_IN_VIEW - positionInView);
    vec3 v = normalize(-positionInView);
    vec3 h = normalize(l + v);

    float lambert = max(dot(n, l), 0.0);
    float highlight = pow(max(dot(n, h), 0.0), SHININESS);
    vec3 color = AMBIENT + DIFFUSE_COLOR * lambert + highlight;
    outColor = vec4(color, 1.0);
}
