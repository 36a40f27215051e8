#version 330 core
// Shows a picture that had to be drawn into a target, for its next frame to read.

uniform sampler2D iChannel0;

out vec4 color;

void main() {
    color = vec4(texelFetch(iChannel0, ivec2(gl_FragCoord.xy), 0).rgb, 1.0);
}
