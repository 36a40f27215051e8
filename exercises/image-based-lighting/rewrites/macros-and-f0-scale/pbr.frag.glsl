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

#define MAP(name) texture(name, fs_UV)
#define PICK(flag, name, plain) ((flag) ? MAP(name).x : (plain))

void main() {
    float m = PICK(u_UseMetallicMap, u_MetallicMap, u_Metallic);
    float r = PICK(u_UseRoughnessMap, u_RoughnessMap, u_Roughness);
    float ao = PICK(u_UseAOMap, u_AOMap, u_AmbientOcclusion);
    vec3 base = u_UseAlbedoMap ? pow(MAP(u_AlbedoMap).xyz, vec3(2.2)) : u_Albedo;
    vec3 t = u_UseNormalMap ? 2.0 * MAP(u_NormalMap).xyz - 1.0 : vec3(0.0, 0.0, 1.0);

    vec3 N = normalize(t.x * fs_Tan + t.y * fs_Bit + t.z * fs_Nor);
    vec3 V = normalize(u_CamPos - fs_Pos);
    vec3 R = 2.0 * dot(N, V) * N - V;
    float NoV = max(dot(N, V), 0.0);

    float e = 1.0 - NoV;
    float e2 = e * e;
    vec3 f0 = 0.04 + m * (base - 0.04);
    vec3 kD = (1.0 - m) * (1.0 - f0 - max(1.0 - r - f0, 0.0) * e2 * e2 * e);
    vec2 AB = texture(u_BRDFLookupTexture, vec2(NoV, r)).xy;

    vec3 Lo = kD * base * texture(u_DiffuseIrradianceMap, N).xyz;
    Lo += (f0 * AB.x + AB.y) * textureLod(u_GlossyIrradianceMap, R, r * 4.0).xyz;
    Lo *= ao;
    out_Col = vec4(pow(Lo / (Lo + 1.0), vec3(1.0 / 2.2)), 1.0);
}
