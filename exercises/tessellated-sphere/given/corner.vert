#version 410 core
// Hands each corner of the icosahedron on as it is.

in vec3 pos_vs_in;

out vec4 pos_cs_in;

void main() {
    pos_cs_in = vec4(pos_vs_in, 1.0);
}
