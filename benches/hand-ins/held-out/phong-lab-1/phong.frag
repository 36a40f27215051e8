#version 120
// Blinn-Phong lighting in camera space, with the material in uniforms.

uniform vec3 lightPos; // camera space
uniform vec3 ka;       // ambient colour
uniform vec3 kd;       // diffuse colour
uniform vec3 ks;       // specular colour
uniform float s;       // shininess

varying vec3 fragPos;
varying vec3 fragNor;
varying vec3 fragLight;

void main() {
    vec3 n = normalize(fragNor);
    vec3 l = normalize(fragLight - fragPos);
    vec3 e = normalize(vec3(0.0) - fragPos);
    vec3 h = normalize(l + e);

    vec3 ca = ka;
    vec3 cd = kd * max(0.0, dot(l, n));
    vec3 cs = ks * pow(max(0.0, dot(h, n)), s);
    gl_FragColor = vec4(ca + cd + cs, 1.0);
}
