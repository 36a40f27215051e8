#version 330 core
// Gives the place on the screen, from 0 to 1, under the names that other tools have for it.

in vec2 sg_corner;

out vec2 uv, v_texcoord, v_uv, vUv, vTexCoord, texCoord;

void main() {
    uv = v_texcoord = v_uv = vUv = vTexCoord = texCoord = sg_corner;
    gl_Position = vec4(2.0 * sg_corner - 1.0, 0.0, 1.0);
}
