#version 330 core
// Shadertoy's inputs, and a main that calls mainImage.

uniform vec3 iResolution;
uniform vec3 iChannelResolution[4];
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;

layout(location = 0) out vec4 sg_color;

#define HW_PERFORMANCE 1
// The older name of the same input.
#define iGlobalTime iTime

void st_assert(bool holds) {}
void st_assert(bool holds, int color) {}

#pragma student

void main() {
    vec4 sg_pixel = vec4(0.0);
    mainImage(sg_pixel, gl_FragCoord.xy);
    sg_color = sg_pixel;
}
