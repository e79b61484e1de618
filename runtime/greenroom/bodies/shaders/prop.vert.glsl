// Something that a character holds.
#include "camera.glsl"
uniform vec4 placing[2];  // its position and its size, and then its rotation
in vec3 position;
in vec3 normal;
in vec4 colour;  // the fourth is its glow
out vec3 world_position;
out vec3 world_normal;
out vec4 albedo;

vec3 turned(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

void main() {
    world_position = placing[0].xyz + turned(placing[1], position * placing[0].w);
    world_normal = turned(placing[1], normal);
    albedo = colour;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
