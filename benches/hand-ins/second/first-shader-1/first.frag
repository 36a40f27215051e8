#version 330 core
// Runs once per fragment: a matte surface under a distant light.

uniform vec3 lightDirection; // model space, unit, toward the light
uniform vec4 inColor;

in vec3 normal;

out vec4 outColor;

void main()
{
    vec3 norm = normalize(normal);
    vec3 lightDir = normalize(-lightDirection);

    // diffuse
    float diff = max(dot(norm, lightDir), 0.0);
    vec3 result = diff * inColor.rgb;
    outColor = vec4(result, 1.0);
}
