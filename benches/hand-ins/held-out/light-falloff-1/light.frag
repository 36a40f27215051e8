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
    vec3 lightVec = lightPosition - position;
    vec3 eyeVec   = camPos - position;
    vec3 nrm      = normalize(normal);

    lightVec = normalize(lightVec);
    eyeVec   = normalize(eyeVec);

    // diffuse, with attenuation
    float att = 1.0 / exp(FALLOFF_RATE * length(lightVec));
    float kd  = max(0.0, dot(lightVec, nrm));

    // blinn
    float ks = pow(max(0.0, dot(normalize(eyeVec + lightVec), nrm)), SHININESS);

    outColor.rgb = AMBIENT + att * kd * inLightColor.rgb * inObjColor.rgb + ks;
    outColor.a   = 1.0;
}
