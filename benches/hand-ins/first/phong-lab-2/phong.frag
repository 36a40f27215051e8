#version 120
// Blinn-Phong lighting in camera space, with the material in uniforms.

uniform vec3 lightPos; // camera space
uniform vec3 ka;       // ambient colour
uniform vec3 kd;       // diffuse colour
uniform vec3 ks;       // specular colour
uniform float s;       // shininess

varying vec3 vPos;
varying vec3 vNor;

void main() {
    // step 1
    vec3 ambient = ka;

    // step 2
    vec3 n = normalize(vNor);
    vec3 l = normalize(lightPos - vPos);
    vec3 diffuse = kd * max(0.0, dot(n, l));

    gl_FragColor = vec4(ambient + diffuse, 1.0);
}
