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

void main() {
    // TODO: add up the ambient term and what the surface reflects of each light, and map that to the screen.
    vec3 shown = u_Albedo;
    out_Col = vec4(shown, 1.0);
}
