#version 330 core
// One triangle over the whole picture, behind everything: the floor is found along each pixel's ray.
layout(location = 0) in vec3 in_place;
uniform mat3 to_ray;
out vec3 ray;

void main() {
    ray = to_ray * vec3(in_place.xy, -1.0);
    gl_Position = vec4(in_place.xy, 0.99999, 1.0);
}
