#version 330 core
// Lets a terrain shadow itself, by marching through its height map toward the light.

in vec3 position;  // model space, already lifted
in vec3 normal;    // the flat grid's frame: it knows nothing of the hills
in vec3 tangent;
in vec3 binormal;
in vec2 texCoords;
in float height;   // how far this point was lifted

uniform vec3 lightDirection;  // model space, toward the light, not unit
uniform vec3 camPos;          // model space
uniform sampler2D diffTexture;
uniform sampler2D specTexture;
uniform sampler2D displTexture;  // height in the red channel

out vec4 outColor;

const float AMBIENT = 0.1;
const float SHININESS = 128.0;
const float HEIGHT_SCALE = 0.15;
const int STEPS = 50;
const float STEP_LENGTH = 0.005;
const float LIGHT_IN_SHADOW = 0.1;

// 1.0 in shadow, 0.0 in the light
float ShadowCalculation(vec3 lightDir)
{
    vec3 delta = STEP_LENGTH * (transpose(mat3(tangent, binormal, normal)) * lightDir);
    vec3 projCoords = vec3(texCoords, height);
    for (int i = 0; i < STEPS; ++i)
    {
        projCoords += delta;
        float ground = texture(displTexture, projCoords.xy).r * HEIGHT_SCALE;
        if (projCoords.z + 0.005 < ground)
            return 1.0;
    }
    return 0.0;
}

void main()
{
    vec3 N = normalize(cross(dFdx(position), dFdy(position)));
    vec3 lightDir = normalize(lightDirection);
    vec3 viewDir = normalize(camPos - position);
    vec3 halfwayDir = normalize(lightDir + viewDir);

    vec3 diffuse = texture(diffTexture, texCoords).rgb * max(dot(lightDir, N), 0.0);
    vec3 specular = texture(specTexture, texCoords).rgb * pow(max(dot(N, halfwayDir), 0.0), SHININESS);

    // calculate shadow
    float shadow = ShadowCalculation(lightDir);
    vec3 lighting = AMBIENT + mix(1.0, LIGHT_IN_SHADOW, shadow) * (diffuse + specular);
    outColor = vec4(lighting, 1.0);
}
