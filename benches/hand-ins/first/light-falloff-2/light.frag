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

void main()
{
    // TODO: find the unit vectors n, l, v and h, the diffuse term and the highlight.
    vec3 n = normalize(normal);
    vec3 toLamp = lightPosition - position;
    float d = length(toLamp);
    vec3 l = toLamp / d;

    float falloff = exp(-0.15 * d);
    vec3 diffuse = inObjColor.rgb * max(dot(n, l), 0.0);

    outColor = vec4(AMBIENT + falloff * diffuse, 1.0);
}
