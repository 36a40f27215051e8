#version 330 core
// Darkens each pixel by how much of its sky the nearby geometry hides.

in vec2 uv;

uniform sampler2D posTex;     // world position; w is 1 on geometry and 0 on background
uniform sampler2D normalTex;  // unit world normal
uniform sampler2D colorTex;

out vec4 outColor;

const float PI = 3.14159265;
const int DIRECTIONS = 25;
const int SAMPLES = 20;
const float SPACING = 0.0025;
const float CONTRAST = 3.5;
const vec3 BACKGROUND = vec3(1.0);

float ComputeAO(vec3 P, vec3 N, vec2 Direction)
{
    float AO = 0.0;
    float CosH = 0.0;
    float SinH = 1.0;

    for (int StepIndex = 1; StepIndex <= SAMPLES; ++StepIndex)
    {
        vec4 S = texture(posTex, uv + Direction * (SPACING * float(StepIndex)));
        vec3 V = S.xyz - P;
        float VdotV = dot(V, V);
        if (S.w < 0.5 || VdotV == 0.0) continue;

        float NdotV = clamp(dot(N, V) * inversesqrt(VdotV), -1.0, 1.0);
        if (NdotV > CosH)
        {
            float SinA = sqrt(1.0 - NdotV * NdotV);
            float Falloff = 1.0 - VdotV;
            AO += (SinH - SinA) * Falloff;
            CosH = NdotV;
            SinH = SinA;
        }
    }
    return AO;
}

void main() {
    vec4 surface = texture(posTex, uv);
    if (surface.w == 0.0) {
        outColor = vec4(BACKGROUND, 1.0);
        return;
    }
    vec3 n = texture(normalTex, uv).xyz;
    vec3 color = texture(colorTex, uv).rgb;

    const float Alpha = 2.0 * PI / float(DIRECTIONS);
    float occlusion = 0.0;
    for (int DirectionIndex = 0; DirectionIndex < DIRECTIONS; ++DirectionIndex)
    {
        float Angle = Alpha * float(DirectionIndex);
        occlusion += ComputeAO(surface.xyz, n, vec2(cos(Angle), sin(Angle)));
    }
    occlusion = 1.0 - (occlusion / float(DIRECTIONS));
    outColor = vec4(color * pow(max(occlusion, 0.0), CONTRAST), 1.0);
}
