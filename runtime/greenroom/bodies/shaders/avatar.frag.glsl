// An imported material: its solid part, or with SHEER the rest, which is blended over all that is solid.
#include "lighting.glsl"
#include "avatar_material.glsl"
uniform sampler2D picture;
uniform sampler2D glow_picture;
in vec3 world_position;
in vec3 world_normal;
in vec4 tint;
in vec2 texel;
out vec4 pixel_colour;

vec4 linear(vec4 stored) {
    return vec4(pow(stored.rgb, vec3(2.2)), stored.a);
}

void main() {
    vec4 painted = HAS_PICTURE ? tint * linear(texture(picture, texel)) : tint;
    vec3 glow = HAS_GLOW_PICTURE ? GLOW * linear(texture(glow_picture, texel)).rgb : GLOW;
    float alpha = painted.a * TINT.a;
#ifdef SHEER
    if (alpha >= CUTOFF || alpha < 0.004) discard;
#else
    if (alpha < CUTOFF) discard;
    alpha = 1.0;
#endif
    vec3 normal = (gl_FrontFacing ? 1.0 : -1.0) * world_normal * inversesqrt(dot(world_normal, world_normal) + 1e-12);
    vec3 colour = painted.rgb * TINT.rgb;
    if (STYLE < 0.5) {
        colour *= 1.0 - 0.25 * colour;  // No cloth is as white as a texture can be, and it would lose its shading.
        colour = shade(colour, normal, world_position, 1.0, 0.0, GLOSS) + glow;
    } else if (STYLE > 1.5) {
        float lit = clamp((dot(normal, key_direction) - TOON_EDGE.x) / (TOON_EDGE.y - TOON_EDGE.x), 0.0, 1.0);
        vec3 light = min(0.5 * (sky_colour + ground_colour) + 0.8 * key_colour, 1.0);
        colour = mix(painted.rgb * SHADE_TINT, colour, lit) * light + glow;
    }
    pixel_colour = vec4(to_display(colour), alpha);
}
