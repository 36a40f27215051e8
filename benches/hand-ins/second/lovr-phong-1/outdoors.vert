// Places the vertex, and hands on its position and normal in world space.

out vec3 FragmentPos;
out vec3 Normal;

vec4 position(mat4 projection, mat4 transform, vec4 vertex) {
    Normal = lovrNormalMatrix * lovrNormal;
    FragmentPos = vec3(transform * vertex);

    return projection * transform * vertex;
}
