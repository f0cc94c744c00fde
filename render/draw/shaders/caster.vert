#version 330 core
layout(location = 0) in vec3 in_place;
uniform mat4 to_world;

LAMPLIGHT

void main() {
    gl_Position = vec4(in_map((to_world * vec4(in_place, 1.0)).xyz), 1.0);
}
