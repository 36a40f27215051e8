#version 120
// Blinn-Phong lighting in camera space, with the material in uniforms.

uniform vec3 lightPos; // camera space
uniform vec3 ka;       // ambient colour
uniform vec3 kd;       // diffuse colour
uniform vec3 ks;       // specular colour
uniform float s;       // shininess

varying vec3 p;
varying vec3 normal;

void main() {
    // step 1
    vec3 color = ka;

    // step 2
    vec3 n = normalize(normal);
    vec3 l = normalize(lightPos - p);
    color += kd * max(dot(n, l), 0.0);

    // step 3

    gl_FragColor = vec4(color, 1.0);
}
