// Phong lighting in world space, on models that get their colour in different ways.

uniform vec4 ambience;
uniform vec4 liteColor;
uniform vec3 lightPos; // world space
uniform vec3 viewPos;  // world space
uniform float specularStrength;
uniform int metallic; // the highlight's exponent

in vec3 wN;

vec4 color(vec4 graphicsColor, sampler2D image, vec2 uv) {
    vec4 albedo = texture(image, uv);
    albedo *= vertexColor;
    albedo *= lovrDiffuseColor;
    albedo *= graphicsColor;

    // TODO: add up the ambient, diffuse and specular light, and multiply the base colour by it.
    vec4 total = ambience;
    return albedo * total;
}
