// Phong lighting in world space, on models that get their colour in different ways.

uniform vec4 ambience;
uniform vec4 liteColor;
uniform vec3 lightPos; // world space
uniform vec3 viewPos;  // world space
uniform float specularStrength;
uniform int metallic; // the highlight's exponent

in vec3 FragmentPos;
in vec3 Normal;

vec4 color(vec4 graphicsColor, sampler2D image, vec2 uv)
{
    //diffuse
    vec3 norm = normalize(Normal);
    vec3 lightDir = normalize(lightPos - FragmentPos);
    vec4 diffuse = max(dot(norm, lightDir), 0.0) * liteColor;

    //specular
    vec3 viewDir = normalize(viewPos - FragmentPos);
    vec3 reflectDir = reflect(-lightDir, norm);
    float spec = pow(max(dot(viewDir, reflectDir), 0.0), float(metallic));
    vec4 specular = specularStrength * spec * liteColor;

    vec4 baseColor = texture(image, uv) * graphicsColor;
    baseColor *= lovrDiffuseColor * vertexColor;
    return vec4((baseColor * (ambience + diffuse + specular)).rgb, 1.0);
}
