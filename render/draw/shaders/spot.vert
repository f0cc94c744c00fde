#version 330 core
// A soft round spot: the glow about a lamp, or the dark under a foot.
layout(location = 0) in vec3 in_place;
layout(location = 1) in vec3 in_corner;
layout(location = 2) in vec4 in_paint;  // what it adds, and how much it hides

uniform mat4 to_picture;
out vec2 corner;
flat out vec4 paint;

void main() {
    corner = in_corner.xy;
    paint = in_paint;
    gl_Position = to_picture * vec4(in_place, 1.0);
}
