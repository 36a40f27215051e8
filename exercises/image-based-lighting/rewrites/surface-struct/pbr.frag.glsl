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

const float GAMMA = 2.2;
const float ROUGHEST_LEVEL = 4.0;

struct Surface {
    vec3 color;
    vec3 normal;
    float metal;
    float rough;
    float open;
};

Surface readSurface() {
    Surface s = Surface(u_Albedo, normalize(fs_Nor), u_Metallic, u_Roughness, u_AmbientOcclusion);
    if (u_UseAlbedoMap) s.color = pow(texture(u_AlbedoMap, fs_UV).rgb, vec3(GAMMA));
    if (u_UseMetallicMap) s.metal = texture(u_MetallicMap, fs_UV).r;
    if (u_UseRoughnessMap) s.rough = texture(u_RoughnessMap, fs_UV).r;
    if (u_UseAOMap) s.open = texture(u_AOMap, fs_UV).r;
    if (u_UseNormalMap) {
        mat3 frame = mat3(normalize(fs_Tan), normalize(fs_Bit), s.normal);
        s.normal = normalize(frame * (texture(u_NormalMap, fs_UV).rgb * 2.0 - 1.0));
    }
    return s;
}

vec3 fresnel(Surface s, float cosView) {
    vec3 headOn = mix(vec3(0.04), s.color, s.metal);
    return mix(headOn, max(headOn, 1.0 - s.rough), pow(1.0 - cosView, 5.0));
}

vec3 scattered(Surface s) {
    return (1.0 - s.metal) * s.color * texture(u_DiffuseIrradianceMap, s.normal).rgb;
}

vec3 mirrored(Surface s, vec3 wo) {
    return textureLod(u_GlossyIrradianceMap, reflect(-wo, s.normal), s.rough * ROUGHEST_LEVEL).rgb;
}

vec3 toScreen(vec3 radiance) {
    return pow(radiance / (radiance + 1.0), vec3(1.0 / GAMMA));
}

void main() {
    Surface s = readSurface();
    vec3 wo = normalize(u_CamPos - fs_Pos);
    float cosView = clamp(dot(s.normal, wo), 0.0, 1.0);
    vec3 kS = fresnel(s, cosView);
    vec4 response = texture(u_BRDFLookupTexture, vec2(cosView, s.rough));
    vec3 radiance = (1.0 - kS) * scattered(s) + (kS * response.r + response.g) * mirrored(s, wo);
    out_Col = vec4(toScreen(s.open * radiance), 1.0);
}
