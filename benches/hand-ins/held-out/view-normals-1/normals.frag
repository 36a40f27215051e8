#version 120
// Shows the camera-space normal as a colour.

varying vec3 vNor;

void main() {
    vec3 n = vNor;
    // -1..1 to 0..1
    vec3 color = n + 1.0 / 2.0;
    gl_FragColor = vec4(color, 1.0);
}
