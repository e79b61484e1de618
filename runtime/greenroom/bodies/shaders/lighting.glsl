// The light on characters. Space is the world's: metres, Y up. Colours are linear until to_display.
#include "camera.glsl"
#include "host_colour.glsl"
uniform vec3 key_direction;  // toward the key light
uniform vec3 key_colour;
uniform vec3 sky_colour;
uniform vec3 ground_colour;
uniform vec3 rim_colour;

// What falls on a matte surface. `openness` is baked occlusion, 1 in the open; `skin` is 0 or 1.
// Light scatters under skin, so its shade is warmer and its creases are red rather than grey.
vec3 diffuse_light(vec3 normal, float openness, float skin) {
    float key = smoothstep(-0.3, 1.1, dot(normal, key_direction));
    vec3 ambient = mix(ground_colour, sky_colour, normal.y * 0.5 + 0.5) * mix(vec3(1.0), vec3(1.15, 0.95, 0.86), skin);
    vec3 crease = mix(vec3(0.33, 0.33, 0.42), vec3(0.62, 0.36, 0.30), skin);
    return (ambient + key * key_colour) * mix(crease, vec3(1.0), openness);
}

// A cool edge on the right of the picture, whichever way the camera faces.
vec3 rim_light(vec3 albedo, vec3 normal, vec3 to_camera) {
    float edge = 1.0 - clamp(dot(normal, to_camera), 0.0, 1.0);
    vec3 from = vec3(to_camera.z, 0.62, -to_camera.x) * 0.85;
    return edge * edge * edge * smoothstep(-0.2, 0.8, dot(normal, from)) * (albedo * 0.7 + 0.1) * rim_colour;
}

// A fill for faces, from just below the camera, so that brows and mouths show on a bowed or turned head. It fades where
// the key already falls, which keeps the modelling, and is stronger for darker skin, as a photographer would set it.
vec3 fill_light(vec3 skin, vec3 normal, vec3 position) {
    float facing = max(dot(normal, normalize(camera_position - position) - vec3(0.0, 0.25, 0.0)), 0.0);
    float shaded = 1.0 - 0.7 * max(dot(normal, key_direction), 0.0);
    float strength = mix(0.8, 0.14, min(skin.r * 2.2, 1.0));
    return facing * facing * shaded * strength * (sky_colour + key_colour);
}

// A broad highlight, 0 to 1.
float highlight(vec3 normal, vec3 to_camera) {
    return pow(max(dot(normal, normalize(key_direction + to_camera)), 0.0), 20.0);
}

// The whole light. `normal` has unit length. `specular` is 0 for cloth, about 0.2 for skin and 1 for glossy hair.
vec3 shade(vec3 albedo, vec3 normal, vec3 position, float openness, float skin, float specular) {
    vec3 to_camera = normalize(camera_position - position);
    vec3 shine = specular * highlight(normal, to_camera) * mix(albedo * 0.6 + 0.025, vec3(0.175), skin);
    return albedo * diffuse_light(normal, openness, skin) + openness * (rim_light(albedo, normal, to_camera) + shine);
}

vec3 to_display(vec3 colour) {
    return for_host(pow(max(colour, 0.0), vec3(1.0 / 2.2)));
}
