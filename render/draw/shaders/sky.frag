#version 330 core
in vec3 ray;
uniform vec3 horizon, zenith;
out vec4 colour;

void main() {
    colour = vec4(mix(horizon, zenith, smoothstep(-0.2, 0.16, ray.z * inversesqrt(dot(ray, ray)))), 1.0);
}
