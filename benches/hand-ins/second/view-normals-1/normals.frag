#version 120
// Shows the camera-space normal as a colour.

varying vec3 vNormal;

vec3 packNormalToRGB(const in vec3 normal) {
    return normalize(normal) * 0.5 + 0.5;
}

void main() {
    gl_FragColor = vec4(packNormalToRGB(vNormal), 1.0);
}
