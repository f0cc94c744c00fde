#version 330 core
in vec3 ray;

uniform vec3 camera;
uniform mat4 to_shadow;
uniform vec3 pool;  // the centre of the lit floor, and its radius
uniform vec3 boards, shade, horizon, zenith;
uniform float tile_m, tiles;
uniform int contact_count;
uniform vec4 contacts[MAX_CONTACTS];  // a place on the floor, one over a radius squared, and a darkness

out vec4 colour;

SHADOW_LOOKUP

void main() {
    float rise = ray.z * inversesqrt(dot(ray, ray));
    vec2 at = camera.xy + ray.xy * camera.z / max(-ray.z, 1e-4);
    float near = 1.0 - smoothstep(0.45 * pool.z, pool.z, distance(at, pool.xy));
    vec2 blur = fwidth(at) / tile_m * 2.0 + 1e-4;
    vec3 seen = mix(horizon, zenith, smoothstep(-0.2, 0.16, rise));
    if (near > 0.0) {
        vec2 wave = clamp((abs(fract(at / tile_m * 0.5 + 0.25) - 0.5) - 0.25) * 4.0 / blur, -1.0, 1.0);
        vec3 lit = boards * (1.0 + tiles * wave.x * wave.y);
        vec3 in_shadow = (to_shadow * vec4(at, 0.0, 1.0)).xyz * 0.5 + 0.5;
        lit *= mix(shade, vec3(1.0), lit_share(in_shadow));
        for (int i = 0; i < contact_count; i++) {
            vec2 off = at - contacts[i].xy;
            float within = max(1.0 - dot(off, off) * contacts[i].z, 0.0);
            lit *= 1.0 - contacts[i].w * within * within * within;
        }
        seen = mix(seen, lit, near);
    }
    colour = vec4(seen, 1.0);
}
