#version 330 core
layout(location = 0) in vec3 in_place;
uniform mat4 to_shadow;

void main() {
    gl_Position = to_shadow * vec4(in_place, 1.0);
}
