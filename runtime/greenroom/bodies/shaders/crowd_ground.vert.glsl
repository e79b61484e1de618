// The ground out to the horizon, or with PLAN only the crowd's area.
uniform mat4 view_projection;
uniform vec2 area;
uniform vec2 centre;
in vec2 corner;
out vec2 place;

void main() {
#ifdef PLAN
    place = corner * 0.5 * area;
#else
    place = corner * (0.5 * area + 120.0 + max(area.x, area.y));
#endif
    gl_Position = view_projection * vec4(centre.x + place.x, 0.0, centre.y + place.y, 1.0);
}
