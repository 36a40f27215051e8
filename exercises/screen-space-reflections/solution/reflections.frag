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
    vec3 ndc = 2.0 * vec3(place, texture(depthTex, place).r) - 1.0;
    vec4 point = viewFromClip * vec4(ndc, 1.0);
    return point.xyz / point.w;
}

// Where a point is on the screen, from 0 to 1.
vec2 placeOf(vec3 point) {
    vec4 clip = clipFromView * vec4(point, 1.0);
    return 0.5 * clip.xy / clip.w + 0.5;
}

// How far a point lies behind the surface that is seen in its place.
float behind(vec3 point) {
    return pointAt(placeOf(point)).z - point.z;
}

// The distance along the ray at which it goes behind a surface, or -1 if it does not.
float march(vec3 origin, vec3 ray) {
    float stride = reach / float(STEPS);
    for (int i = 1; i <= STEPS; i++) {
        float far = float(i) * stride;
        float gap = behind(origin + far * ray);
        if (gap > 0.0 && gap < thickness) {
            float near = far - stride;
            for (int k = 0; k < HALVINGS; k++) {
                float middle = 0.5 * (near + far);
                if (behind(origin + middle * ray) > 0.0) {
                    far = middle;
                } else {
                    near = middle;
                }
            }
            return far;
        }
    }
    return -1.0;
}

void main() {
    vec3 color = texture(colorTex, uv).rgb;
    vec4 surface = texture(normalTex, uv);
    if (surface.w > 0.0) {
        vec3 point = pointAt(uv);
        vec3 ray = reflect(normalize(point), surface.xyz);
        vec3 origin = point + LIFT * surface.xyz;
        float travelled = march(origin, ray);
        if (travelled >= 0.0) {
            vec2 hit = placeOf(origin + travelled * ray);
            vec2 margin = min(hit, 1.0 - hit);
            float fade = clamp(min(margin.x, margin.y) / BORDER, 0.0, 1.0) * (1.0 - travelled / reach);
            color = mix(color, texture(colorTex, hit).rgb, surface.w * fade);
        }
    }
    outColor = vec4(color, 1.0);
}
