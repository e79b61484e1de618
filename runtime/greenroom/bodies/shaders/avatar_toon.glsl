// MToon's light, after the VRMC_materials_mtoon specification. A texture is read only if its name is defined.
#include "lighting.glsl"
#include "avatar_material.glsl"
uniform sampler2D shade_picture;
uniform sampler2D shift_picture;
uniform sampler2D rim_picture;
uniform sampler2D matcap_picture;

vec3 toon_rim(vec3 normal, vec3 to_camera, vec2 texel) {
    vec3 rim = RIM_TINT * pow(clamp(1.0 - dot(normal, to_camera) + RIM_LIFT, 0.0, 1.0), RIM_POWER);
#ifdef MATCAP_PICTURE
    vec3 right = normalize(vec3(to_camera.z + 1e-6, 0.0, -to_camera.x));
    vec2 facing = vec2(dot(right, normal), -dot(cross(to_camera, right), normal));  // A texture's V runs down.
    rim += MATCAP_TINT * linear(texture(matcap_picture, 0.5 + 0.495 * facing)).rgb;
#endif
#ifdef RIM_PICTURE
    rim *= linear(texture(rim_picture, texel)).rgb;
#endif
    return rim;
}

// `painted` is the colour of the main texture. `normal` has unit length.
vec3 toon(vec3 painted, vec3 normal, vec3 position, vec2 texel) {
    vec3 shaded = SHADE_TINT;
#if defined(SHADE_IS_PICTURE)
    shaded *= painted;
#elif defined(SHADE_PICTURE)
    shaded *= linear(texture(shade_picture, texel)).rgb;
#endif
    float facing = dot(normal, key_direction);
#ifdef SHIFT_PICTURE
    facing += SHIFT_SCALE * texture(shift_picture, texel).r;
#endif
    float lit = clamp((facing - TOON_EDGE.x) / (TOON_EDGE.y - TOON_EDGE.x), 0.0, 1.0);
    vec3 ambient = mix(ground_colour, sky_colour, 0.5 + 0.5 * normal.y * (1.0 - AMBIENT_EVENNESS));
    vec3 light = min(ambient + 0.8 * key_colour, 1.0);
    vec3 rim = toon_rim(normal, normalize(camera_position - position), texel);
    return mix(shaded, painted * TINT.rgb, lit) * light + rim * mix(vec3(1.0), light, RIM_LIGHTING);
}
