#version 330 core
// Blinn-Phong lighting from one point light, worked out per fragment.

uniform vec3 lightPosition; // model space
uniform vec3 camPos;        // model space
uniform vec4 inObjColor;
uniform vec4 inLightColor;

in vec3 position; // model space
in vec3 normal;   // model space, interpolated

out vec4 outColor;

const vec3 AMBIENT = vec3(0.1);
const float SHININESS = 64.0;

void main() {
  // the four vectors
  vec3 N = normal;
  vec3 L = normalize(lightPosition - position);
  vec3 V = normalize(camPos - position);
  vec3 H = normalize(L + V);

  float NdotL = dot(N, L);
  float NdotH = max(dot(N, H), 0.0);

  vec3 colour = AMBIENT * inObjColor.rgb;
  colour += inObjColor.rgb * inLightColor.rgb * NdotL;
  colour += inLightColor.rgb * pow(NdotH, SHININESS);
  outColor = vec4(colour, 1.0);
}
