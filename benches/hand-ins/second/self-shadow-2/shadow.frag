#version 330 core
// Lets a terrain shadow itself, by marching through its height map toward the light.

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
uniform sampler2D displTexture;  // height in the red channel

out vec4 outColor;

const float AMBIENT = 0.1;
const float SHININESS = 128.0;
const float HEIGHT_SCALE = 0.15;
const int STEPS = 50;
const float STEP_LENGTH = 0.005;
const float LIGHT_IN_SHADOW = 0.1;

float terrain( in vec2 p )
{
    return HEIGHT_SCALE*texture( displTexture, p ).x;
}

// y is up
float shadow( in vec3 ro, in vec3 rd )
{
    float res = 1.0;
    for( int i=0; i<STEPS; i++ )
    {
        vec3 pos = ro + rd*STEP_LENGTH*float(i);
        float h = pos.y - terrain( pos.xz );
        if( h<0.0 ) { res = LIGHT_IN_SHADOW; break; }
    }
    return res;
}

void main()
{
    vec3 mate = texture(diffTexture, texCoords).rgb;
    vec3 ks = texture(specTexture, texCoords).rgb;

    vec3 nor = normalize( cross( dFdx(position), dFdy(position) ) );
    vec3 lig = normalize( lightDirection );
    vec3 hal = normalize( lig + normalize(camPos-position) );

    float sha = shadow( vec3(texCoords.x,height,texCoords.y), lig );
    float dif = clamp( dot(nor,lig), 0.0, 1.0 );
    float spe = pow( clamp( dot(nor,hal), 0.0, 1.0 ), 16.0 );

    vec3 col = AMBIENT + mate*dif + ks*spe;
    col *= sha;
    outColor = vec4( col, 1.0 );
}
