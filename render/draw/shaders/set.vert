#version 330 core
layout(location = 0) in vec3 in_place;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_paint;  // linear colour, and how open it lies; under 0, it gives its own light

uniform mat4 to_world;
uniform vec3 to_key, key;
uniform vec3 horizon, zenith;
uniform float reach_m;  // where the ground has faded into the sky

out vec3 shaded, lit, in_shadow;
#ifdef TEXTURED
layout(location = 7) in vec2 in_uv;
out vec2 uv;
out vec4 hazy;
#endif

LAMPLIGHT

void main() {
    vec3 place = (to_world * vec4(in_place, 1.0)).xyz;
    vec3 n = mat3(to_world) * in_normal;
    float open = in_paint.a;
    // A little light from beside the camera, so that a view against the key is not flat.
    vec3 stray = 0.85 * mix(ground, sky, n.z * 0.5 + 0.5) + 0.75 * sky.g * key * wrapped(n, to_key, 0.1);
    vec3 light = stray * open + from_lamps(place, n) * (0.3 + 0.7 * open);
    // The other lights cast no shadows, so the one that does takes a share of theirs.
    vec3 taken = 0.4 * light * wrapped(n, normalize(source - place), 0.0);
    vec3 direct = from_source(place, n) * (0.5 + 0.5 * open) + taken;
    light -= taken;
    vec3 haze = mix(horizon, zenith, smoothstep(-0.2, 0.16, normalize(place - camera).z));
    float far = smoothstep(0.55 * reach_m, reach_m, length(place.xy));
#ifdef TEXTURED
    shaded = in_paint.rgb * (light + 0.05 * direct);
    lit = in_paint.rgb * (light + direct);
    hazy = vec4(haze, far);
    uv = in_uv;
#else
    vec3 own = pow(in_paint.rgb + 1e-6, vec3(1.0 / 2.2));
    shaded = open < 0.0 ? own : mix(on_screen(in_paint.rgb * (light + 0.05 * direct)), haze, far);
    lit = open < 0.0 ? own : mix(on_screen(in_paint.rgb * (light + direct)), haze, far);
#endif
    in_shadow = shadow_place(place, n, 0.002);
    gl_Position = to_picture * vec4(place, 1.0);
}
