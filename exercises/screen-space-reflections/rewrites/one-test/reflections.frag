#version 330 core
// One test serves the march and the halving. The loop adds up floats, and skips the sky and whatever is off the screen.

in vec2 uv;

uniform sampler2D colorTex;
uniform sampler2D normalTex;
uniform sampler2D depthTex;
uniform mat4 clipFromView;
uniform mat4 viewFromClip;
uniform float reach;
uniform float thickness;

out vec4 outColor;

const int STEPS = 120;
const int HALVINGS = 16;
const float LIFT = 0.03;
const float BORDER = 0.15;

vec3 pointAt(vec2 place) {
    vec3 ndc = vec3(place, texture(depthTex, place).r) * 2.0 - vec3(1.0);
    vec4 p = inverse(clipFromView) * vec4(ndc, 1.0);
    return vec3(p) / p.w;
}

vec2 placeOf(vec3 point) {
    vec4 p = clipFromView * vec4(point, 1.0);
    return vec2(0.5) + vec2(p) / p.w * 0.5;
}

bool isInside(vec3 point) {
    vec2 place = placeOf(point);
    if (point.z >= 0.0 || place != clamp(place, 0.0, 1.0) || texture(depthTex, place).r >= 1.0) {
        return false;
    }
    float gap = pointAt(place).z - point.z;
    return gap >= 0.0 && gap <= thickness;
}

void main() {
    vec3 color = texture(colorTex, uv).rgb;
    vec4 surface = texture(normalTex, uv);
    if (surface.w > 0.0) {
        vec3 direction = normalize(reflect(pointAt(uv), surface.xyz));
        vec3 start = pointAt(uv) + surface.xyz * LIFT;
        float before = 0.0;
        for (float t = reach / STEPS; t <= reach; t += reach / STEPS) {
            if (isInside(start + direction * t)) {
                float after = t;
                for (int i = 0; i < HALVINGS; i++) {
                    float between = mix(before, after, 0.5);
                    if (isInside(start + direction * between)) {
                        after = between;
                    } else {
                        before = between;
                    }
                }
                vec2 place = placeOf(start + direction * after);
                float m = min(min(place.x, place.y), 1.0 - max(place.x, place.y));
                float weight = surface.w;
                weight *= min(m / BORDER, 1.0);
                weight *= 1.0 - after / reach;
                color += weight * (texture(colorTex, place).rgb - color);
                break;
            }
            before = t;
        }
    }
    outColor = vec4(color, 1.0);
}
