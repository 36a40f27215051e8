#version 330 core
// The Cook-Torrance microfacet model, under four point lights.

struct Light {
    vec3 position;
    vec3 color; // its intensity
};

uniform Light lights[4];

uniform vec3 u_CamPos;
uniform vec3 u_Albedo;
uniform float u_Metallic;
uniform float u_Roughness;
uniform float u_AmbientOcclusion;

in vec3 fs_Pos;
in vec3 fs_Nor;

out vec4 out_Col;

const float PI = 3.14159265;

float sq(float x) {
    return x * x;
}

float cosine(vec3 a, vec3 b) {
    return clamp(dot(a, b), 0.0, 1.0);
}

vec3 brdf(vec3 normal, vec3 wi, vec3 wo) {
    vec3 wh = normalize(wi + wo);

    float alpha = sq(u_Roughness);
    float ggx = sq(alpha / mix(1.0, sq(alpha), sq(cosine(normal, wh)))) / PI;

    // G / (4 n.l n.v): the cosines cancel, so nothing is divided by 0.
    float k = 0.125 * sq(u_Roughness + 1.0);
    float visibility = 0.25 / (mix(cosine(normal, wi), 1.0, k) * mix(cosine(normal, wo), 1.0, k));

    float m = 1.0 - cosine(wh, wo);
    vec3 fresnel = mix(mix(vec3(0.04), u_Albedo, u_Metallic), vec3(1.0), sq(sq(m)) * m);

    return mix(u_Albedo * (1.0 - u_Metallic) / PI, vec3(ggx * visibility), fresnel);
}

vec3 reflected(Light light, vec3 normal, vec3 wo) {
    vec3 wi = normalize(light.position - fs_Pos);
    return brdf(normal, wi, wo) * cosine(normal, wi) * light.color / sq(distance(light.position, fs_Pos));
}

vec3 toScreen(vec3 radiance) {
    return pow(radiance / (radiance + 1.0), vec3(1.0 / 2.2));
}

void main() {
    vec3 normal = normalize(fs_Nor);
    vec3 wo = normalize(u_CamPos - fs_Pos);
    vec3 radiance = 0.03 * u_AmbientOcclusion * u_Albedo;
    for (int i = 0; i < lights.length(); ++i) {
        radiance += reflected(lights[i], normal, wo);
    }
    out_Col = vec4(toScreen(radiance), 1.0);
}
