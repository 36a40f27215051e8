// Places the vertex, and hands on its position and normal in world space.

out vec3 FragmentPos;
out vec3 Normal;

vec4 position(mat4 projection, mat4 transform, vec4 vertex) {
    FragmentPos = (transform * vertex).xyz;
    Normal = lovrNormalMatrix * lovrNormal;
    return projection * transform * vertex;
}
