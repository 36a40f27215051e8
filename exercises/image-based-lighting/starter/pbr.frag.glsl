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

void main() {
    // TODO: read the material, add the sky's diffuse and glossy light, and map that to the screen.
    vec3 shown = 0.5 + 0.5 * fs_Nor;
    out_Col = vec4(shown, 1.0);
}
