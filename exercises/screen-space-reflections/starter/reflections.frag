#version 330 core
// Finds what each pixel mirrors by marching its reflected ray over the depth buffer. All is in view space.

in vec2 uv;

uniform sampler2D colorTex;
uniform sampler2D normalTex; // xyz: the unit normal; w: how much the surface mirrors
uniform sampler2D depthTex;  // from 0 to 1
uniform mat4 clipFromView;
uniform mat4 viewFromClip;
uniform float reach;     // the length of the ray
uniform float thickness; // how far a surface is taken to extend behind what is seen of it

out vec4 outColor;

const int STEPS = 80;
const int HALVINGS = 6;
const float LIFT = 0.03;
const float BORDER = 0.15;

// The point that the depth buffer holds at a place on the screen.
vec3 pointAt(vec2 place) {
    // TODO: undo the projection.
    return vec3(0.0);
}

// Where a point is on the screen, from 0 to 1.
vec2 placeOf(vec3 point) {
    // TODO: project it.
    return vec2(0.0);
}

void main() {
    vec3 color = texture(colorTex, uv).rgb;
    vec4 surface = texture(normalTex, uv);
    if (surface.w > 0.0) {
        // TODO: march the reflected ray, and mix in the colour that it hits.
    }
    outColor = vec4(color, 1.0);
}
