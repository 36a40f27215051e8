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

// Each vec4 below holds one number for each of the four lights.
void main() {
    vec3 n = normalize(fs_Nor);
    vec3 v = normalize(u_CamPos - fs_Pos);

    mat4x3 ls, hs, arriving;
    for (int i = 0; i < 4; i++) {
        vec3 offset = lights[i].position - fs_Pos;
        ls[i] = normalize(offset);
        hs[i] = normalize(ls[i] + v);
        arriving[i] = lights[i].color / dot(offset, offset);
    }
    float n_v = max(dot(n, v), 0.0);
    vec4 n_l = max(n * ls, 0.0);
    vec4 n_h = max(n * hs, 0.0);
    vec4 edge = pow(1.0 - clamp(v * hs, 0.0, 1.0), vec4(5.0));

    float alpha2 = pow(u_Roughness, 4.0);
    float k = pow(u_Roughness + 1.0, 2.0) / 8.0;
    vec4 q = n_h * n_h * (alpha2 - 1.0) + 1.0;
    vec4 facets = alpha2 / (PI * q * q);
    vec4 unblocked = n_l / (n_l * (1.0 - k) + k) * n_v / (n_v * (1.0 - k) + k);
    vec4 lobe = facets * unblocked * n_l / (4.0 * n_l * n_v + 0.0001);

    // F = f0 + (1 - f0) edge, and 1 - F = (1 - f0) (1 - edge).
    vec3 f0 = mix(vec3(0.04), u_Albedo, u_Metallic);
    vec3 mirrored = f0 * (arriving * lobe) + (1.0 - f0) * (arriving * (lobe * edge));
    vec3 scattered = (1.0 - f0) * (arriving * (n_l * (1.0 - edge))) * (1.0 - u_Metallic) * u_Albedo / PI;

    vec3 total = mirrored + scattered + 0.03 * u_Albedo * u_AmbientOcclusion;
    out_Col = vec4(pow(total / (1.0 + total), vec3(1.0 / 2.2)), 1.0);
}
