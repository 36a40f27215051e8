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
    vec3 n = normalize(normal);
    vec3 l = normalize(lightPos - p);
    vec3 v = vec3(0.0, 0.0, 1.0); // toward the camera
    vec3 h = normalize(l + v);

    vec3 color = ka;
    color += kd * max(dot(n, l), 0.0);
    color += ks * pow(max(dot(n, h), 0.0), 200.0);
    gl_FragColor = vec4(color, 1.0);
}
