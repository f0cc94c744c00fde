#version 330 core
in vec3 shaded, lit, in_shadow;
uniform sampler2DShadow shadow;
uniform float shadow_blur;
out vec4 colour;

void main() {
    // Neighbouring pixels look in different places, and are averaged when the picture is reduced.
    vec2 turn = fract(gl_FragCoord.xy * 0.5) * 4.0 - 2.0;
    vec2 off = shadow_blur * (turn + 0.4 * vec2(-turn.y, turn.x));
    colour = vec4(mix(shaded, lit, texture(shadow, in_shadow + vec3(off, 0.0))), 1.0);
}
