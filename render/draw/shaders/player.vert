#version 330 core
// A person in a set. Its lamps fall on them, and soft lights that travel with the camera keep the face seen.
layout(location = 0) in vec3 in_place;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_paint;  // linear colour, and roughness

uniform vec3 to_key, key;
uniform vec3 to_fill, fill;
uniform vec3 to_rim, rim;
uniform vec4 mark;  // a place, and a radius
uniform vec3 mark_colour;
uniform vec3 finish;  // flatness, shade and grain

out vec3 tone;
out vec3 edge;  // how far a wet surface is from catching the light, in x and y; z is over 0 on a flat style's lit side
#ifdef COATED
layout(location = 7) in vec2 in_uv;
out vec2 uv;
out vec4 marking;
#endif

LAMPLIGHT
SHADOW_LOOKUP

void main() {
    vec3 n = normalize(in_normal), view = normalize(camera - in_place), paint = in_paint.rgb;
    float facing = dot(n, view);
    // Shadows are cast by a coarser copy of the figure, which may stand a little outside this one.
    float lit = mix(0.15, 1.0, lit_share(shadow_place(in_place, n, 0.022)));
    vec3 lamps = from_lamps(in_place, n) + from_source(in_place, n) * lit;
    // However near a lamp they stand, the face keeps its colour.
    lamps /= 1.0 + 0.4 * lamps.g;
    float keyed = wrapped(n, to_key, 0.15);
    vec3 light = mix(ground, sky, n.z * 0.5 + 0.5) * (0.66 + 0.26 * abs(facing))
        + key * keyed + fill * wrapped(n, to_fill, 0.2) + lamps;
    light *= mix(paint / max(max(paint.r, paint.g), max(paint.b, 0.01)), vec3(1.0), 0.88 + 0.12 * keyed);

    float gloss = 1.0 - in_paint.a, open = min(paint.g * 110.0, 1.0), grazing = 1.0 - abs(facing);
    float glint = pow(max(dot(n, normalize(to_key + view)), 1e-4), 6.0 / (in_paint.a * in_paint.a * 0.9 + 0.012));
    vec3 seen = paint * light
        + key * glint * gloss * gloss * 0.3 * open * step(0.2, in_paint.a)
        + rim * grazing * grazing * wrapped(n, to_rim, 0.1) * (paint + 0.06 * open);
#ifdef TWO_TONES
    vec3 even = 0.5 * (sky + ground) + 0.8 * key + 0.6 * fill + 0.6 * (from_lamps(in_place, view) + from_source(in_place, normalize(source - in_place)));
    seen = mix(seen, paint * min(even, 1.1), finish.x);
#endif
#ifndef COATED
    // The inside of a skirt or a hood. A long triangle of a user's character would carry that onto its front.
    seen *= 1.0 - 0.55 * smoothstep(0.2, 0.5, -facing);
#endif
    float marked = 1.0 - smoothstep(0.7 * mark.w, mark.w + 1e-4, distance(in_place, mark.xyz));
#ifdef COATED
    // It stays linear until the texture has coloured it.
    tone = seen;
    marking = vec4(mark_colour * (0.5 + 0.5 * abs(facing)), 0.85 * marked);
    uv = in_uv;
#else
    tone = on_screen(mix(seen, mark_colour * (0.5 + 0.5 * abs(facing)), 0.85 * marked));
#endif

    vec3 catching = normalize(to_key * 0.36 + view * 1.64), across = normalize(cross(catching, vec3(0.0, 0.0, 1.0)));
    vec2 off = vec2(dot(n, across), dot(n, cross(catching, across))) * 12.0;
    edge = vec3(in_paint.a <= 0.2 && facing > -0.5 ? off : vec2(40.0), dot(n, to_key) - 0.3 * finish.z);
    gl_Position = to_picture * vec4(in_place, 1.0);
}
