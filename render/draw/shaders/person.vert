#version 330 core
layout(location = 0) in vec3 in_place;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_paint;  // linear colour, and roughness

uniform mat4 to_picture;
uniform mat4 to_shadow;
uniform float shadow_texel_m;

out vec3 place;
out vec3 normal;
out vec4 tint;
out vec3 in_shadow;
#ifdef COATED
layout(location = 7) in vec2 in_uv;
out vec2 uv;
#endif

void main() {
    place = in_place;
    normal = in_normal;
    tint = in_paint;
#ifdef COATED
    uv = in_uv;
#endif
    // Looking the shadow up a little off the surface keeps it from shading itself in stripes.
    vec3 lifted = in_place + in_normal * (2.2 * shadow_texel_m + 0.001);
    in_shadow = (to_shadow * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
    gl_Position = to_picture * vec4(in_place, 1.0);
}
