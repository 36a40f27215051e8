#version 330 core
// Runs once per vertex: says where it lands on screen, and passes its normal on.

uniform mat4 worldViewProjMatrix; // from model space to clip space

in vec4 sPos;    // model space, w = 1
in vec3 sNormal; // model space, unit

out vec3 normal;

void main()
{
	// TODO: take the vertex to clip space. For now every instance is drawn in the same place.
	gl_Position = worldViewProjMatrix*sPos;

	normal = sNormal.xyz;
}
