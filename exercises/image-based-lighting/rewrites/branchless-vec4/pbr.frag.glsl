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

vec4 texel(sampler2D map) {
    return texture(map, fs_UV);
}

void main() {
    vec4 albedo = mix(vec4(u_Albedo, 1.0), pow(texel(u_AlbedoMap), vec4(2.2)), float(u_UseAlbedoMap));

    // Metallic, roughness and occlusion.
    vec3 mro = mix(vec3(u_Metallic, u_Roughness, u_AmbientOcclusion),
                   vec3(texel(u_MetallicMap).r, texel(u_RoughnessMap).r, texel(u_AOMap).r),
                   bvec3(u_UseMetallicMap, u_UseRoughnessMap, u_UseAOMap));

    vec3 mapped = normalize(mat3(fs_Tan, fs_Bit, fs_Nor) * (texel(u_NormalMap).rgb - 0.5));
    vec3 normal = mix(fs_Nor, mapped, bvec3(u_UseNormalMap));
    vec3 ray = normalize(fs_Pos - u_CamPos);
    float facing = clamp(-dot(ray, normal), 0.0, 1.0);

    vec4 f_0 = mix(vec4(0.04), albedo, mro.x);
    vec4 f_90 = max(f_0, 1.0 - mro.y);
    vec4 fresnel = mix(f_0, f_90, pow(1.0 - facing, 5.0));
    vec4 table = texture(u_BRDFLookupTexture, vec2(facing, mro.y));

    vec4 matt = texture(u_DiffuseIrradianceMap, normal) * albedo * (1.0 - fresnel) * (1.0 - mro.x);
    vec4 gloss = textureLod(u_GlossyIrradianceMap, reflect(ray, normal), 4.0 * mro.y) * (fresnel * table.r + table.g);
    vec3 light = (matt + gloss).rgb * mro.z;
    out_Col = vec4(pow(light / (1.0 + light), vec3(1.0 / 2.2)), 1.0);
}
