#version 330 core
// Runs once per fragment: a matte surface under a distant light.

uniform vec3 lightDirection; // model space, unit, toward the light
uniform vec4 inColor;

in vec3 normal;

out vec4 outColor;

void main()
{
	vec3 norm = normalize(normal);
	// TODO: scale the colour by how squarely the surface faces the light.
	//float brightness = norm * lightDirection;
	outColor = inColor;
}
