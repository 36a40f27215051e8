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

#define tex2D texture
#define saturate(x) clamp(x, 0.0, 1.0)

const float _Parallax = 0.1;
const float _Gloss = 128.0;

vec3 UnpackNormal(vec4 texel) {
    vec3 n = texel.xyz * 2.0 - 1.0;
    n.y = -n.y;
    return normalize(n);
}

vec2 ParallaxOffset(float h, float amount, vec3 viewDir) {
    h = h * amount - amount / 2.0;
    return h * viewDir.xy;
}

void main() {
    mat3 rotation = mat3(tangent, binormal, normal);
    vec3 lightTS = normalize(lightDirection * rotation);
    vec3 viewTS = normalize((camPos - position) * rotation);

    vec2 uv = texCoords + ParallaxOffset(tex2D(dispTexture, texCoords).r, _Parallax, viewTS);

    vec3 albedo = tex2D(diffTexture, uv).rgb;
    vec3 specMask = tex2D(specTexture, uv).rgb;
    vec3 bump = UnpackNormal(tex2D(normalTexture, texCoords));

    float nl = saturate(dot(bump, lightTS));
    float nh = saturate(dot(bump, normalize(lightTS + viewTS)));
    outColor = vec4(0.1 + albedo * nl + 1.25 * specMask * pow(nh, _Gloss), 1.0);
}
