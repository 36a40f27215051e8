#version 120
// Shows the camera-space normal as a colour.

varying vec3 camNormal;

void main() {
    vec3 n = normalize(camNormal);
    vec3 color = n + 1.0 / 2.0;
    gl_FragColor = vec4(color, 1.0);
}
