#version 330 core
// Blinn-Phong lighting from a point light whose diffuse term fades with distance.

uniform vec3 lightPosition; // model space
uniform vec3 camPos;        // model space
uniform vec4 inObjColor;
uniform vec4 inLightColor;

in vec3 position; // model space
in vec3 normal;   // model space, interpolated

out vec4 outColor;

const vec3 AMBIENT = vec3(0.1);
const float SHININESS = 64.0;
const float FALLOFF_RATE = 0.15; // per unit of distance

void main() {
    vec3 toLight = lightPosition - position;
    vec3 toEye = camPos - position;

    // Dot products are cosines only between unit vectors, and interpolation shortens the normal.
    vec3 n = normalize(normal);
    vec3 l = normalize(toLight);
    vec3 v = normalize(toEye);
    vec3 h = normalize(l - v);

    // The clamps keep a light from taking brightness away, and pow from a negative base.
    float lambert = max(dot(n, l), 0.0);
    float highlight = pow(max(dot(n, h), 0.0), SHININESS);
    vec3 diffuse = inObjColor.rgb * inLightColor.rgb * lambert;

    float falloff = exp(-FALLOFF_RATE * length(toLight));
    outColor = vec4(AMBIENT + falloff * diffuse + highlight, 1.0);
}
