#version 330 core
// Places the objects that later passes work on.

in vec4 position;
in vec3 normal;

uniform mat4 worldFromModel;
uniform mat3 normalWorldFromModel;
uniform mat4 viewFromWorld;
uniform mat4 clipFromView;

out vec3 worldPosition;
out vec3 worldNormal;

void main() {
    worldPosition = (worldFromModel * position).xyz;
    worldNormal = normalWorldFromModel * normal;
    gl_Position = clipFromView * viewFromWorld * vec4(worldPosition, 1.0);
}
