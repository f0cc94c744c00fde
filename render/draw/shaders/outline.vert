#version 330 core
// The figure again, swollen and set back from the camera, so that it shows only round the edges.
layout(location = 0) in vec3 in_place;
layout(location = 1) in vec3 in_normal;

uniform mat4 to_picture;
uniform vec3 camera;
uniform float outline_m;

void main() {
    vec3 swollen = in_place + normalize(in_normal) * outline_m;
    gl_Position = to_picture * vec4(swollen + normalize(swollen - camera) * (0.012 + 2.5 * outline_m), 1.0);
}
