#version 330 core
in vec3 tone;
in vec3 edge;
uniform vec3 finish;  // flatness, shade and grain
out vec4 colour;
#ifdef COATED
in vec4 marking;
COAT_LOOKUP
LAMPLIGHT
#endif

void main() {
#ifdef COATED
    vec3 seen = on_screen(mix(tone * coat(), marking.rgb, marking.a));
#else
    vec3 seen = tone + max(1.0 - dot(edge.xy, edge.xy), 0.0) * 0.85;
#endif
#ifdef TWO_TONES
    vec3 cell = fract(floor(gl_FragCoord.xyx) * vec3(0.1031, 0.1030, 0.0973));
    cell += dot(cell, cell.yzx + 33.33);
    float speck = fract((cell.x + cell.y) * cell.z) - 0.5;
    vec3 dark = sqrt((1.0 - finish.y) * mix(vec3(1.0), vec3(0.82, 0.8, 1.0), finish.y));
    seen *= mix(vec3(1.0), dark, finish.x * (1.0 - smoothstep(-0.03, 0.03, edge.z + 2.0 * finish.z * speck)));
#endif
    colour = vec4(seen, 1.0);
}
