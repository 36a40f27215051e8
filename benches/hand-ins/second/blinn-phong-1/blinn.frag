#version 330 core
// Blinn-Phong lighting from one point light, worked out per fragment.

uniform vec3 lightPosition; // model space
uniform vec3 camPos;        // model space
uniform vec4 inObjColor;
uniform vec4 inLightColor;

in vec3 position; // model space
in vec3 normal;   // model space, interpolated

out vec4 outColor;

void main()
{
    vec3 objectColor = vec3(inObjColor);
    vec3 lightColor = vec3(inLightColor);

    // ambient
    float ambientStrength = 0.1;
    vec3 ambient = ambientStrength * objectColor;

    // diffuse
    vec3 norm = normalize(normal);
    vec3 lightDir = normalize(lightPosition - position);
    float diff = max(dot(norm, lightDir), 0.0);
    vec3 diffuse = diff * lightColor * objectColor;

    // specular
    float specularStrength = 0.5;
    vec3 viewDir = normalize(-position);
    vec3 halfwayDir = normalize(lightDir + viewDir);
    float spec = pow(max(dot(norm, halfwayDir), 0.0), 32.0);
    vec3 specular = vec3(specularStrength * spec);

    outColor = vec4(ambient + diffuse + specular, 1.0);
}
