// A held prop is lit as its holder is.
#include "lighting.glsl"
in vec3 world_position;
in vec3 world_normal;
in vec4 albedo;
out vec4 pixel_colour;

void main() {
    vec3 lit = shade(albedo.rgb, normalize(world_normal), world_position, 1.0, 0.0, 0.15);
    pixel_colour = vec4(to_display(mix(lit, albedo.rgb, albedo.a)), 1.0);
}
