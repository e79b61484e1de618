// A square of floor under a piece of furniture.
uniform mat4 view_projection;
uniform vec3 disc;  // x, z and radius
in vec2 corner;     // -1 to 1
out vec2 outward;

void main() {
    outward = corner;
    vec2 place = disc.xy + corner * disc.z;
    gl_Position = view_projection * vec4(place.x, 0.003, place.y, 1.0);
}
