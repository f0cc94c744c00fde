#version 330 core
in vec2 corner;
flat in vec4 paint;
out vec4 colour;

void main() {
    float within = max(1.0 - dot(corner, corner), 0.0);
    colour = paint * within * within * within;
}
