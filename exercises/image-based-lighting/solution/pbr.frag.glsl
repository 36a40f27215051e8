#version 330 core
// A surface that is lit by a whole sky, through the split-sum approximation (Karis, 2013).

uniform vec3 u_CamPos;
uniform vec3 u_Albedo;
uniform float u_Metallic;
uniform float u_Roughness;
uniform float u_AmbientOcclusion;

uniform sampler2D u_AlbedoMap;
uniform sampler2D u_MetallicMap;
uniform sampler2D u_RoughnessMap;
uniform sampler2D u_AOMap;
uniform sampler2D u_NormalMap;

uniform bool u_UseAlbedoMap;
uniform bool u_UseMetallicMap;
uniform bool u_UseRoughnessMap;
uniform bool u_UseAOMap;
uniform bool u_UseNormalMap;

uniform samplerCube u_DiffuseIrradianceMap;
uniform samplerCube u_GlossyIrradianceMap;
uniform sampler2D u_BRDFLookupTexture;

in vec3 fs_Pos;
in vec3 fs_Nor;
in vec3 fs_Tan;
in vec3 fs_Bit;
in vec2 fs_UV;

out vec4 out_Col;

const float LAST_LEVEL = 4.0;

vec3 surfaceNormal() {
    if (!u_UseNormalMap) {
        return normalize(fs_Nor);
    }
    vec3 inFrame = 2.0 * texture(u_NormalMap, fs_UV).xyz - 1.0;
    return normalize(mat3(fs_Tan, fs_Bit, fs_Nor) * inFrame);
}

void main() {
    vec3 albedo = u_UseAlbedoMap ? pow(texture(u_AlbedoMap, fs_UV).rgb, vec3(2.2)) : u_Albedo;
    float metallic = u_UseMetallicMap ? texture(u_MetallicMap, fs_UV).r : u_Metallic;
    float roughness = u_UseRoughnessMap ? texture(u_RoughnessMap, fs_UV).r : u_Roughness;
    float occlusion = u_UseAOMap ? texture(u_AOMap, fs_UV).r : u_AmbientOcclusion;
    vec3 n = surfaceNormal();
    vec3 v = normalize(u_CamPos - fs_Pos);
    float nDotV = clamp(dot(n, v), 0.0, 1.0);

    // A rough surface has no bright rim, so the term rises to less than 1 (Lagarde, 2011).
    vec3 f0 = mix(vec3(0.04), albedo, metallic);
    vec3 f = f0 + (max(vec3(1.0 - roughness), f0) - f0) * pow(1.0 - nDotV, 5.0);

    vec3 irradiance = texture(u_DiffuseIrradianceMap, n).rgb;
    vec3 diffuse = (1.0 - f) * (1.0 - metallic) * albedo * irradiance;

    vec3 glossy = textureLod(u_GlossyIrradianceMap, reflect(-v, n), LAST_LEVEL * roughness).rgb;
    vec2 sums = texture(u_BRDFLookupTexture, vec2(nDotV, roughness)).rg;
    vec3 specular = glossy * (f * sums.x + sums.y);

    vec3 radiance = (diffuse + specular) * occlusion;
    vec3 shown = pow(radiance / (1.0 + radiance), vec3(1.0 / 2.2));
    out_Col = vec4(shown, 1.0);
}
