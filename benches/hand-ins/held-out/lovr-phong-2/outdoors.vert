// Places the vertex, and hands on its position and normal in world space.

out vec3 wN;

vec4 position(mat4 projection, mat4 transform, vec4 vertex) {
    // TODO: take the position and the normal to world space.
    wN = lovrNormalMatrix * lovrNormal;
    return projection * transform * vertex;
}
