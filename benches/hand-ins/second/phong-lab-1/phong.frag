#version 120
// Blinn-Phong lighting in camera space, with the material in uniforms.

uniform vec3 lightPos; // camera space
uniform vec3 ka;       // ambient colour
uniform vec3 kd;       // diffuse colour
uniform vec3 ks;       // specular colour
uniform float s;       // shininess

varying vec3 vertPos;
varying vec3 normalInterp;

const float screenGamma = 2.2;

void main() {
    vec3 normal = normalize(normalInterp);
    vec3 lightDir = normalize(lightPos);

    float lambertian = max(dot(lightDir, normal), 0.0);
    float specular = 0.0;

    if (lambertian > 0.0) {
        vec3 viewDir = normalize(-vertPos);
        vec3 halfDir = normalize(lightDir + viewDir);
        float specAngle = max(dot(halfDir, normal), 0.0);
        specular = pow(specAngle, s);
    }

    vec3 colorLinear = ka + kd * lambertian + ks * specular;
    vec3 color = pow(colorLinear, vec3(1.0 / screenGamma));
    gl_FragColor = vec4(color, 1.0);
}
