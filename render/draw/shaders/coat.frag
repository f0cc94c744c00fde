// The texture and the alpha of a user's character.
in vec2 uv;
uniform sampler2D image;
uniform vec2 alpha;  // the material's opacity, and its cutoff; under 0 if it is blended

// Linear RGB. A blended surface is stippled, which needs no sorting: the picture is reduced afterwards.
vec3 coat() {
    vec4 texel = texture(image, uv);
    vec2 fine = floor(mod(gl_FragCoord.xy, 2.0)), coarse = floor(mod(gl_FragCoord.xy * 0.5, 2.0));
    float stipple = (4.0 * mod(2.0 * fine.x + 3.0 * fine.y, 4.0) + mod(2.0 * coarse.x + 3.0 * coarse.y, 4.0) + 0.5) / 16.0;
    if (texel.a * alpha.x < (alpha.y < 0.0 ? stipple : alpha.y)) discard;
    return texel.rgb * texel.rgb * (0.78 + 0.22 * texel.rgb);
}
