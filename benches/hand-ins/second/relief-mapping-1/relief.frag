#version 330 core
// Fakes depth on a flat face, by tracing the view ray to its first hit on the relief.

in vec3 position;  // model space, on the flat face
in vec3 normal;    // model space, like the next two
in vec3 tangent;   // along +u
in vec3 binormal;  // along +v
in vec2 texCoords;

uniform vec3 lightDirection;  // model space, toward the light, not unit
uniform vec3 camPos;          // model space
uniform sampler2D diffTexture;
uniform sampler2D specTexture;
uniform sampler2D dispTexture;    // height in the red channel; 1 is the top
uniform sampler2D normalTexture;  // tangent-space normals, stored in 0..1

out vec4 outColor;

const float AMBIENT = 0.1;
const float SPECULAR_GAIN = 1.25;
const float SHININESS = 128.0;
const float RELIEF_SCALE = 0.1;
const int STEPS = 50;
const int BISECTIONS = 10;

vec2 ReliefMapping(vec3 viewDir)
{
    // size of each layer
    float layerHeight = 1.0 / float(STEPS);
    // the amount to shift the texture coordinates per layer (from vector P)
    vec2 P = viewDir.xy / viewDir.z * RELIEF_SCALE;
    vec2 deltaTexCoords = P / float(STEPS);

    float currentLayerHeight = 1.0;
    vec2 currentTexCoords = texCoords;
    float currentMapValue = texture(dispTexture, currentTexCoords).r;

    while (currentLayerHeight > currentMapValue)
    {
        currentTexCoords -= deltaTexCoords;
        currentLayerHeight -= layerHeight;
        currentMapValue = texture(dispTexture, currentTexCoords).r;
    }

    // binary search between this layer and the previous one
    vec3 inside = vec3(currentTexCoords, currentLayerHeight);
    vec3 outside = inside + vec3(deltaTexCoords, layerHeight);
    for (int i = 0; i < BISECTIONS; ++i)
    {
        vec3 middle = mix(inside, outside, 0.5);
        if (middle.z <= texture(dispTexture, middle.xy).r)
            inside = middle;
        else
            outside = middle;
    }
    return mix(inside.xy, outside.xy, 0.5);
}

void main()
{
    mat3 TBN = mat3(tangent, binormal, normal);
    vec3 viewDir = normalize(camPos - position);
    vec3 lightDir = normalize(lightDirection);
    vec2 uv = ReliefMapping(transpose(TBN) * viewDir);

    // lighting in world space
    vec3 N = normalize(TBN * (texture(normalTexture, uv).rgb * 2.0 - 1.0));
    vec3 halfwayDir = normalize(lightDir + viewDir);
    vec3 diffuse = texture(diffTexture, uv).rgb * max(dot(N, lightDir), 0.0);
    vec3 specular = texture(specTexture, uv).rgb * pow(max(dot(N, halfwayDir), 0.0), SHININESS);
    outColor = vec4(vec3(AMBIENT) + diffuse + SPECULAR_GAIN * specular, 1.0);
}
