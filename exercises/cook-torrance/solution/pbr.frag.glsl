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

// GGX (Walter and others, 2007): how many facets face along the half vector.
float distribution(float nDotH) {
    float alpha = u_Roughness * u_Roughness;
    float spread = nDotH * nDotH * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * spread * spread);
}

// Schlick's fit to Smith's term, with Karis's k: the share of facets that one direction sees.
float unmasked(float cosine) {
    float k = (u_Roughness + 1.0) * (u_Roughness + 1.0) / 8.0;
    return cosine / (cosine * (1.0 - k) + k);
}

// Schlick (1994): the share of light that a facet mirrors. The clamp keeps pow's base from rounding below 0.
vec3 fresnel(float hDotV) {
    vec3 f0 = mix(vec3(0.04), u_Albedo, u_Metallic);
    return f0 + (1.0 - f0) * pow(clamp(1.0 - hDotV, 0.0, 1.0), 5.0);
}

vec3 reflected(Light light, vec3 n, vec3 v) {
    vec3 toLight = light.position - fs_Pos;
    vec3 l = normalize(toLight);
    vec3 h = normalize(l + v);
    float nDotL = max(dot(n, l), 0.0);
    float nDotV = max(dot(n, v), 0.0);
    vec3 arriving = light.color / dot(toLight, toLight);

    float d = distribution(max(dot(n, h), 0.0));
    float g = unmasked(nDotL) * unmasked(nDotV);
    vec3 f = fresnel(dot(h, v));
    // Where a cosine is 0, so is g, and the least divisor keeps that from being 0 / 0.
    vec3 specular = d * g * f / max(4.0 * nDotL * nDotV, 1e-6);
    vec3 diffuse = (1.0 - f) * (1.0 - u_Metallic) * u_Albedo / PI;
    return (diffuse + specular) * arriving * nDotL;
}

void main() {
    vec3 n = normalize(fs_Nor);
    vec3 v = normalize(u_CamPos - fs_Pos);
    vec3 radiance = 0.03 * u_Albedo * u_AmbientOcclusion;
    for (int i = 0; i < 4; i++) {
        radiance += reflected(lights[i], n, v);
    }
    vec3 shown = pow(radiance / (1.0 + radiance), vec3(1.0 / 2.2));
    out_Col = vec4(shown, 1.0);
}
