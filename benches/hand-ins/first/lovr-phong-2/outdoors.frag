// Phong lighting in world space, on models that get their colour in different ways.

uniform vec4 ambience;
uniform vec4 liteColor;
uniform vec3 lightPos; // world space
uniform vec3 viewPos;  // world space
uniform float specularStrength;
uniform int metallic; // the highlight's exponent

// TODO: declare inputs that match the vertex stage's outputs.

vec4 color(vec4 graphicsColor, sampler2D image, vec2 uv) {
    vec4 base = graphicsColor;
    base *= lovrDiffuseColor;
    base *= vertexColor;
    base *= texture(image, uv);

    // TODO: add up the ambient, diffuse and specular light, and multiply the base colour by it.
    vec3 light = ambience.rgb;
    return vec4(base.rgb * light, base.a);
}
