#version 330 core
// The Cook-Torrance microfacet model, under four point lights.

uniform vec3 u_CamPos;
uniform vec3 u_Albedo;
uniform float u_Metallic;
uniform float u_Roughness;
uniform float u_AmbientOcclusion;

in vec3 fs_Pos;
in vec3 fs_Nor;

out vec4 out_Col;

const float PI = 3.14159265;

#define SATURATE(x) clamp(x, 0.0, 1.0)
#define LAMP_POWER 300.0
#define GAMMA 2.2

const vec3 LAMPS[4] = vec3[4](
    vec3(-10.0, 10.0, 10.0), vec3(10.0, 10.0, 10.0),
    vec3(-10.0, -10.0, 10.0), vec3(10.0, -10.0, 10.0));

void main() {
    vec3 N = normalize(fs_Nor);
    vec3 V = normalize(u_CamPos - fs_Pos);
    float NoV = SATURATE(dot(N, V));
    float r2 = u_Roughness * u_Roughness;
    float r4 = r2 * r2;
    float k = (r2 + 2.0 * u_Roughness + 1.0) / 8.0;
    vec3 base = 0.04 * (1.0 - u_Metallic) + u_Albedo * u_Metallic;

    vec3 Lo = vec3(0.0);
    for (int j = 0; j < 4; j++) {
        vec3 L = LAMPS[j] - fs_Pos;
        float falloff = 1.0 / dot(L, L);
        L *= sqrt(falloff);
        float NoL = dot(N, L);
        if (NoL <= 0.0) continue;

        vec3 H = normalize(V + L);
        float NoH = SATURATE(dot(N, H));
        float spread = 1.0 + (r4 - 1.0) * NoH * NoH;
        float ndf = r4 / (PI * spread * spread);
        float masking = NoL * NoV / ((NoL + k - NoL * k) * (NoV + k - NoV * k));
        vec3 kS = base + (1.0 - base) * pow(1.0 - SATURATE(dot(H, V)), 5.0);
        vec3 kD = (1.0 - kS) * (1.0 - u_Metallic);

        Lo += LAMP_POWER * falloff * NoL * (kD * u_Albedo / PI + kS * ndf * masking / max(4.0 * NoL * NoV, 1e-4));
    }

    Lo += u_Albedo * u_AmbientOcclusion * 0.03;
    out_Col = vec4(pow(Lo / (Lo + 1.0), vec3(1.0 / GAMMA)), 1.0);
}
