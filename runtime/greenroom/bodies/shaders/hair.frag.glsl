// Hair: streaks along each lock, and a broken band of sheen round the head.
#include "lighting.glsl"
#include "paint.glsl"
in vec3 world_position;
in vec3 world_normal;
in vec4 albedo;
in vec4 surface_finish;  // the fourth is gloss
in vec4 grain;           // metres across the lock, and the share of its length
out vec4 pixel_colour;

void main() {
    vec3 normal = normalize(world_normal);
    float streak = strands(grain.x);
    vec3 lit = shade(albedo.rgb * (1.0 + 0.13 * streak), normal, world_position, albedo.a, 0.0, 0.3);
    vec3 halfway = normalize(key_direction + normalize(camera_position - world_position));
    float band = max(1.0 - abs(normal.y - halfway.y - 0.16 + 0.06 * streak) * 4.5, 0.0);
    float sheen = band * band * smoothstep(0.35, 1.0, dot(normal, halfway)) * albedo.a * surface_finish.w;
    pixel_colour = vec4(to_display(lit + sheen * (0.8 + 0.25 * streak) * (albedo.rgb * 0.8 + 0.035) * key_colour), 1.0);
}
