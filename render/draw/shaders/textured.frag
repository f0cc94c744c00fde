#version 330 core
in vec3 shaded, lit, in_shadow;  // the first two are linear, and lack the texture's colour
in vec4 hazy;
in vec2 uv;
uniform sampler2D image;
out vec4 colour;

SHADOW_LOOKUP
LAMPLIGHT

void main() {
    vec4 texel = texture(image, uv);
    if (texel.a < 0.5) discard;
    vec3 seen = pow(texel.rgb, vec3(2.2)) * mix(shaded, lit, lit_share(in_shadow));
    colour = vec4(mix(on_screen(seen), hazy.rgb, hazy.a), 1.0);
}
