// Clothes, shoes and bare skin.
#include "lighting.glsl"
uniform vec4 cloth_pattern;  // its colour, and which of the wardrobe's patterns it is
in vec3 world_position;
in vec3 world_normal;
in vec4 albedo;
in vec4 surface_finish;  // patterned, ribbed, skin, glossy
in vec4 grain;           // metres across and along the cloth, metres from a seam, the depth of folds
out vec4 pixel_colour;

float pattern(vec2 place, float pixel) {
    vec2 bars = clamp(0.5 + (0.009 - abs(fract(place / 0.052) - 0.5) * 0.052) / pixel, 0.0, 1.0);
    vec2 cell = fract(vec2(place.x + place.y, place.x - place.y) / 0.046) - 0.5;
    float dots = clamp(0.5 + (0.0055 - length(cell) * 0.0325) / pixel, 0.0, 1.0);
    float band = clamp(0.5 + (0.016 - abs(abs(place.y - 1.03) - 0.022)) / pixel, 0.0, 1.0);
    vec4 chosen = step(abs(cloth_pattern.w - vec4(1.0, 2.0, 3.0, 4.0)), vec4(0.5));
    return dot(chosen, vec4(bars.y, 0.36 * (bars.x + bars.y), dots, band));
}

// A smooth wave, -1 to 1, once in each unit. It is cheaper than a sine where the processor draws.
float wave(float phase) {
    float saw = abs(fract(phase) - 0.5) * 2.0;
    return saw * saw * (6.0 - 4.0 * saw) - 1.0;
}

void main() {
    float pixel = max(fwidth(grain.y), 0.0004);
    vec3 colour = mix(albedo.rgb, cloth_pattern.rgb, surface_finish.x * pattern(grain.xy, pixel));
    float ribs = surface_finish.y * wave(grain.x * 130.0) * clamp(1.2 - fwidth(grain.x) * 300.0, 0.0, 1.0);
    float seam = max(1.0 - abs(grain.z) / (0.002 + pixel), 0.0) * 0.002 / (0.002 + pixel);
    float fold = grain.w * wave(grain.y * 27.0 + 0.45 * wave(grain.x * 6.5 + grain.y * 9.0));
    colour *= 1.0 + 0.13 * ribs - 0.4 * seam + 0.05 * fold;
    vec3 normal = normalize(world_normal + vec3(0.0, 0.2 * fold, 0.0));
    float specular = 0.2 * surface_finish.z + surface_finish.w;
    pixel_colour = vec4(to_display(shade(colour, normal, world_position, albedo.a, surface_finish.z, specular)), 1.0);
}
