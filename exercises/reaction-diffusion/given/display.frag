#version 330 core
// Shows the second chemical as coral in water, lit from the upper left.

in vec2 uv;

uniform sampler2D shown;

out vec4 outColor;

float heightAt(vec2 place) {
    return texture(shown, place).g;
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(shown, 0));
    float b = heightAt(uv);
    float slope = heightAt(uv + texel * vec2(0.5, -0.5)) - heightAt(uv - texel * vec2(0.5, -0.5));
    vec3 water = mix(vec3(0.02, 0.3, 0.42), vec3(0.03, 0.08, 0.2), texture(shown, uv).r);
    vec3 coral = mix(vec3(0.95, 0.35, 0.35), vec3(1.0, 0.85, 0.6), smoothstep(0.2, 0.45, b));
    outColor = vec4(mix(water, coral, smoothstep(0.05, 0.25, b)) * (1.0 + 1.5 * slope), 1.0);
}
