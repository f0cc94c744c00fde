#version 330 core
out vec4 colour;

void main() {
    colour = vec4(0.11, 0.09, 0.11, 1.0);
}
