#version 330 core
layout(location = 0) in vec3 in_place;
layout(location = 2) in vec4 in_paint;  // its red is 1 on a face

uniform mat4 to_picture, to_world;
uniform int code, face_code;
flat out float shows;

void main() {
    shows = float(in_paint.r > 0.5 ? face_code : code) / 255.0;
    gl_Position = to_picture * to_world * vec4(in_place, 1.0);
}
