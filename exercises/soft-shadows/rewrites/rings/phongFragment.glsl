#version 100
// Percentage-closer soft shadows: the farther a shadow falls, the softer its edge.
precision highp float;

uniform sampler2D uSampler;
uniform sampler2D uShadowMap;
uniform vec3 uKs;
uniform vec3 uLightPos;
uniform vec3 uCameraPos;
uniform vec3 uLightIntensity;

varying vec2 vTextureCoord;
varying vec3 vFragPos;
varying vec3 vNormal;
varying vec4 vPositionFromLight;

// The depth, from 0 to 1, that a texel of the shadow map holds.
float unpack(vec4 digits) {
    return dot(digits, 1.0 / vec4(1.0, 256.0, 65536.0, 16777216.0));
}

// The colour in full light.
vec3 shading() {
    vec3 albedo = pow(texture2D(uSampler, vTextureCoord).rgb, vec3(2.2));
    vec3 n = normalize(vNormal);
    vec3 l = normalize(uLightPos);
    vec3 h = normalize(l + normalize(uCameraPos - vFragPos));
    vec3 toLight = uLightPos - vFragPos;
    vec3 reflected = albedo * max(dot(n, l), 0.0) + uKs * pow(max(dot(n, h), 0.0), 32.0);
    return pow(0.05 * albedo + uLightIntensity / dot(toLight, toLight) * reflected, vec3(1.0 / 2.2));
}

const float TEXEL = 1.0 / 2048.0;
const float kBias = 0.008;
const float kSearch = 12.0 * TEXEL;
const float kLight = 45.0 * TEXEL;

vec2 ringPoint(int ring, int rings, int spoke, int spokes)
{
	float angle = radians(360.0) * (float(spoke) + 0.37 * float(ring)) / float(spokes);
	return vec2(cos(angle), sin(angle)) * float(ring) / float(rings);
}

bool occludes(vec2 uv, float z, out float depth)
{
	depth = unpack(texture2D(uShadowMap, uv));
	return depth < z - kBias;
}

bool search(vec3 s, out float mean)
{
	mean = 0.0;
	int n = 0;
	for (int ring = 1; ring <= 3; ring++)
		for (int spoke = 0; spoke < 8; spoke++)
		{
			float depth;
			if (occludes(s.xy + kSearch * ringPoint(ring, 3, spoke, 8), s.z, depth))
			{
				mean += depth;
				n += 1;
			}
		}
	if (n > 0) mean /= float(n);
	return n > 0;
}

float litShare(vec3 s, float radius)
{
	float lit = 0.0;
	for (int ring = 1; ring <= 5; ring++)
		for (int spoke = 0; spoke < 12; spoke++)
		{
			float depth;
			if (!occludes(s.xy + radius * ringPoint(ring, 5, spoke, 12), s.z, depth)) lit += 1.0;
		}
	return lit / 60.0;
}

void main()
{
	vec3 c = shading();
	vec3 s = vec3(0.5) + 0.5 * vPositionFromLight.xyz / vPositionFromLight.w;
	float mean;
	if (search(s, mean)) c *= litShare(s, kLight * (s.z / mean - 1.0));
	gl_FragColor = vec4(c, 1.0);
}
