#version 330 core
flat in float shows;
out vec4 colour;

void main() {
    colour = vec4(shows, 0.0, 0.0, 1.0);
}
