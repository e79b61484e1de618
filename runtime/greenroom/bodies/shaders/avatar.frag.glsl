// An imported material: its solid part, or with SHEER the rest, which is blended over all that is solid.
// With OUTLINE it is the outline of the solid part.
#include "lighting.glsl"
#include "avatar_material.glsl"
#ifdef TOON
#include "avatar_toon.glsl"
#endif
uniform sampler2D picture;
uniform sampler2D glow_picture;
in vec3 world_position;
in vec3 world_normal;
in vec4 tint;
in vec2 texel;
out vec4 pixel_colour;

void main() {
    vec4 painted = HAS_PICTURE ? tint * linear(texture(picture, texel)) : tint;
    vec3 glow = HAS_GLOW_PICTURE ? GLOW * linear(texture(glow_picture, texel)).rgb : GLOW;
    float alpha = painted.a * TINT.a;
#ifdef SHEER
    if (alpha >= CUTOFF || alpha < 0.004) discard;
#elif defined(OPAQUE)
    alpha = 1.0;  // With no discard, a renderer can pass over hidden pixels, which are most of an outline.
#else
    if (alpha < CUTOFF) discard;
    alpha = 1.0;
#endif
    vec3 normal = world_normal * inversesqrt(dot(world_normal, world_normal) + 1e-12);
#ifndef OUTLINE
    normal *= gl_FrontFacing ? 1.0 : -1.0;
#endif
#ifdef TOON
    vec3 colour = toon(painted.rgb, normal, world_position, texel) + glow;
#else
    vec3 colour = painted.rgb * TINT.rgb;
    if (STYLE < 0.5) {
        colour *= 1.0 - 0.25 * colour;  // No cloth is as white as a texture can be, and it would lose its shading.
        colour = shade(colour, normal, world_position, 1.0, 0.0, GLOSS) + glow;
    }
#endif
#ifdef OUTLINE
    colour = OUTLINE_TINT * mix(vec3(1.0), colour, OUTLINE_LIGHTING);
#endif
    pixel_colour = vec4(to_display(colour), alpha);
}
