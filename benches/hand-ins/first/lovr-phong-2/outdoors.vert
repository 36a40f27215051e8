// Places the vertex, and hands on its position and normal in world space.

// TODO: declare outputs for the position and the normal.

vec4 position(mat4 projection, mat4 transform, vec4 vertex) {
    // TODO: take the position and the normal to world space.
    return projection * transform * vertex;
}
