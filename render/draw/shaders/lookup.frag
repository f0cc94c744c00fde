uniform sampler2DShadow shadow;
uniform float shadow_blur;

// How much of the key light reaches a point, given in the shadow map's space.
float lit_share(vec3 at) {
    at.z = min(at.z, 0.9999);
    vec2 r = shadow_blur * vec2(1.0, 0.4);
    return 0.25 * (texture(shadow, at + vec3(r.x, r.y, 0.0)) + texture(shadow, at + vec3(-r.y, r.x, 0.0))
        + texture(shadow, at - vec3(r.x, r.y, 0.0)) + texture(shadow, at + vec3(r.y, -r.x, 0.0)));
}
