// What people and a set share. Light is worked out at the vertices: in software, that is where it is cheap.
uniform mat4 to_picture;
uniform vec3 camera;
uniform vec3 sky, ground;
uniform vec3 source;  // the light that casts shadows
uniform mat3 source_axes;
uniform vec4 source_fit;  // the centre of its map, one over half its width, and its reach
uniform vec4 source_light;  // a colour, and the square of a lamp's radius; 0 if it never dims
uniform vec4 source_beam;  // as lamp_aims
uniform float source_spill;
uniform float shadow_texel;
uniform int lamp_count;
uniform vec4 lamp_places[MOST_LAMPS];  // and the square of a radius
uniform vec4 lamp_colours[MOST_LAMPS];  // and the share that goes every way
uniform vec4 lamp_aims[MOST_LAMPS];  // and what it gives at right angles to that

vec3 in_map(vec3 place) {
    vec3 ray = source_axes * (place - source);
    float far = length(ray);
    return vec3((ray.xy / max(far + ray.z, 1e-3) - source_fit.xy) * source_fit.z, 2.0 * far / source_fit.w - 1.0);
}

// Looking the shadow up a little off the surface keeps it from shading itself in stripes.
vec3 shadow_place(vec3 place, vec3 n, float lift_m) {
    return in_map(place + n * (lift_m + 1.8 * shadow_texel * distance(place, source))) * 0.5 + 0.5;
}

float wrapped(vec3 n, vec3 light, float wrap) {
    return max(dot(n, light) + wrap, 0.0) / (1.0 + wrap);
}

vec3 from_source(vec3 place, vec3 n) {
    vec3 to = source - place;
    float square = dot(to, to);
    to *= inversesqrt(square);
    float beam = clamp(source_beam.w - dot(to, source_beam.xyz), source_spill, 1.0);
    return source_light.rgb * beam * wrapped(n, to, 0.1) / (source_light.w > 0.0 ? square + source_light.w : 1.0);
}

vec3 from_lamps(vec3 place, vec3 n) {
    vec3 light = vec3(0.0);
    for (int i = 0; i < lamp_count; i++) {
        vec3 to = lamp_places[i].xyz - place;
        float square = dot(to, to) + 1e-6;
        to *= inversesqrt(square);
        float beam = clamp(lamp_aims[i].w - dot(to, lamp_aims[i].xyz), lamp_colours[i].a, 1.0);
        light += lamp_colours[i].rgb * (beam * wrapped(n, to, 0.4) / (square + lamp_places[i].w));
    }
    return light;
}

// With a soft shoulder, so that white cloth keeps its form.
vec3 on_screen(vec3 seen) {
    vec3 over = max(seen - 0.6, 0.0);
    return pow(seen - over * over / (over + 0.5) + 1e-6, vec3(1.0 / 2.2));
}
