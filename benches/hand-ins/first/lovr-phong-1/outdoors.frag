// Phong lighting in world space, on models that get their colour in different ways.

uniform vec4 ambience;
uniform vec4 liteColor;
uniform vec3 lightPos; // world space
uniform vec3 viewPos;  // world space
uniform float specularStrength;
uniform int metallic; // the highlight's exponent

in vec3 FragmentPos;
in vec3 Normal;

vec4 color(vec4 graphicsColor, sampler2D image, vec2 uv) {
    vec4 base = graphicsColor * lovrDiffuseColor * texture(image, uv);

    vec3 n = normalize(Normal);
    vec3 l = normalize(lightPos - FragmentPos);
    vec3 v = normalize(viewPos - FragmentPos);
    vec3 r = reflect(l, n);

    vec4 diffuse = liteColor * max(dot(n, l), 0.0);
    vec4 specular = specularStrength * liteColor * pow(max(dot(v, r), 0.0), float(metallic));

    return vec4((base * (ambience + diffuse + specular)).rgb, 1.0);
}
