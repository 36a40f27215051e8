#version 410 core
// Goes before the files of both stages.

#define M_PI 3.1415926535897932384626433832795

mat4 identity() {
    return mat4(1.0);
}
