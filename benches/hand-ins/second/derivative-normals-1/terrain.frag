#version 330 core
// Lights a displaced terrain with normals recovered from screen-space derivatives.

in vec3 position;  // model space, already lifted
in vec3 normal;    // the flat grid's frame: it knows nothing of the hills
in vec3 tangent;
in vec3 binormal;
in vec2 texCoords;
in float height;   // how far this point was lifted

uniform vec3 lightDirection;  // model space, toward the light, not unit
uniform vec3 camPos;          // model space
uniform sampler2D diffTexture;
uniform sampler2D specTexture;

out vec4 outColor;

const float AMBIENT = 0.1;
const float SHININESS = 128.0;

// The unit normal of the triangle under this pixel, on the viewer's side.
vec3 faceNormal() {
    vec3 fdx = vec3( dFdx( position.x ), dFdx( position.y ), dFdx( position.z ) );
    vec3 fdy = vec3( dFdy( position.x ), dFdy( position.y ), dFdy( position.z ) );
    return normalize( cross( fdx, fdy ) );
}

float D_BlinnPhong( const in float shininess, const in float dotNH ) {
    return pow( dotNH, shininess );
}

void main() {
    vec3 diff = texture(diffTexture, texCoords).rgb;
    vec3 spec = texture(specTexture, texCoords).rgb;
    vec3 n = faceNormal();

    vec3 viewDir = normalize( camPos - position );
    vec3 halfDir = normalize( lightDirection + viewDir );
    float dotNL = clamp( dot( n, normalize( lightDirection ) ), 0.0, 1.0 );
    float dotNH = clamp( dot( n, halfDir ), 0.0, 1.0 );

    vec3 outgoingLight = vec3( AMBIENT );
    outgoingLight += diff * dotNL;
    outgoingLight += spec * D_BlinnPhong( SHININESS, dotNH );
    outColor = vec4( outgoingLight, 1.0 );
}
