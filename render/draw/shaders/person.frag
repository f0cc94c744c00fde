#version 330 core
in vec3 place;
in vec3 normal;
in vec4 tint;
in vec3 in_shadow;

uniform vec3 camera;
uniform vec3 to_key, key;
uniform vec3 to_fill, fill;
uniform vec3 to_rim, rim;
uniform vec3 sky, ground;
uniform vec4 mark;  // a place, and a radius
uniform vec3 mark_colour;
uniform vec3 finish;  // flatness, shade and grain

out vec4 colour;

SHADOW_LOOKUP
#ifdef COATED
COAT_LOOKUP
#endif

float wrapped(vec3 n, vec3 light, float wrap) {
    return max(dot(n, light) + wrap, 0.0) / (1.0 + wrap);
}

void main() {
    vec3 n = normalize(normal);
    vec3 view = normalize(camera - place);
    vec4 paint = tint;
#ifdef COATED
    paint.rgb *= coat();
    // A card of hair is lit from whichever side it is seen.
    if (!gl_FrontFacing && dot(n, view) < 0.0) n = -n;
#endif
    // The inside of a skirt or a hood.
    bool inside = !gl_FrontFacing && dot(n, view) < -0.05;
    float lit = inside ? 0.0 : lit_share(in_shadow);
    float facing = abs(dot(n, view));
    vec3 light = mix(ground, sky, n.z * 0.5 + 0.5) * (0.72 + 0.28 * facing)
        + key * wrapped(n, to_key, 0.15) * mix(0.2, 1.0, lit)
        + fill * wrapped(n, to_fill, 0.2);
    // Light that has bounced about in a surface takes its colour twice, which keeps shade on skin warm.
    vec3 hue = paint.rgb / max(max(paint.r, paint.g), max(paint.b, 0.01));
    light *= mix(hue, vec3(1.0), 0.86 + 0.14 * lit * wrapped(n, to_key, 0.15));

    float gloss = 1.0 - paint.a;
    float sharpness = 6.0 / (paint.a * paint.a * 0.9 + 0.012);
    float glint = pow(max(dot(n, normalize(to_key + view)), 0.0), sharpness) * lit;
    // Wet things catch a light beside the lens too, so that eyes shine under a brow's shadow.
    float catchlight = pow(max(dot(n, normalize(to_key * 0.36 + view * 1.64)), 0.0), 520.0);
    // The darkest paint stands for hollows, such as a mouth, which no light reaches.
    float open = min(paint.g * 110.0, 1.0);
    float edge = (1.0 - facing) * (1.0 - facing) * wrapped(n, to_rim, 0.1);
    vec3 seen = paint.rgb * light
        + key * glint * gloss * gloss * 0.22 * open * step(0.2, paint.a)
        + catchlight * step(paint.a, 0.2) * 1.1
        + rim * edge * (paint.rgb + 0.06 * open);

    if (finish.x > 0.0) {
        vec3 cell = fract(floor(gl_FragCoord.xyx) * vec3(0.1031, 0.1030, 0.0973));
        cell += dot(cell, cell.yzx + 33.33);
        float speck = fract((cell.x + cell.y) * cell.z) - 0.5;
        float towards = min(dot(n, to_key) - 0.3 * finish.z, lit * 1.5 - 0.5) + 2.0 * finish.z * speck;
        vec3 dark = (1.0 - finish.y) * mix(vec3(1.0), vec3(0.82, 0.8, 1.0), finish.y);
        vec3 tone = mix(dark, vec3(1.0), smoothstep(-0.03, 0.03, towards));
        seen = mix(seen, paint.rgb * tone * (0.5 * (sky + ground) + 0.7 * key + 0.6 * fill), finish.x);
    }
    if (inside) seen *= 0.55;

    float marked = 1.0 - smoothstep(0.7 * mark.w, mark.w + 1e-4, distance(place, mark.xyz));
    seen = mix(seen, mark_colour * (0.5 + 0.5 * facing), 0.85 * marked);
    // A soft shoulder, so that white cloth keeps its form.
    seen -= max(seen - 0.6, 0.0) * max(seen - 0.6, 0.0) / (max(seen - 0.6, 0.0) + 0.5);
    colour = vec4(pow(seen, vec3(1.0 / 2.2)), 1.0);
}
