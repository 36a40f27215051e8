#version 330 core
// Fakes depth on a flat face, by shifting its maps along the view ray.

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

vec2 ParallaxMapping(vec2 coords, vec3 viewDir)
{
    float height = texture(dispTexture, coords).r;
    vec2 p = viewDir.xy / viewDir.z * (height * RELIEF_SCALE);
    return coords - p;
}

void main()
{
    mat3 TBN = transpose(mat3(tangent, binormal, normal));
    vec3 TangentViewPos = TBN * camPos;
    vec3 TangentFragPos = TBN * position;

    // offset texture coordinates with parallax mapping
    vec3 viewDir = normalize(TangentViewPos - TangentFragPos);
    vec2 uv = ParallaxMapping(texCoords, viewDir);

    // obtain normal from normal map
    vec3 N = texture(normalTexture, uv).rgb;
    N = normalize(N * 2.0 - 1.0);

    // diffuse
    vec3 lightDir = normalize(TBN * lightDirection);
    vec3 diffuse = max(dot(lightDir, N), 0.0) * texture(diffTexture, uv).rgb;
    // specular
    vec3 halfwayDir = normalize(lightDir + viewDir);
    float spec = pow(max(dot(N, halfwayDir), 0.0), SHININESS);
    vec3 specular = SPECULAR_GAIN * spec * texture(specTexture, uv).rgb;

    outColor = vec4(AMBIENT + diffuse + specular, 1.0);
}
