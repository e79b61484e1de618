uniform mat4 view_projection;
#ifdef MOVABLE
uniform vec3 offset;
#else
const vec3 offset = vec3(0.0);
#endif
in vec3 position;  // with SKY, a direction
in vec3 colour;    // with its light baked in, ready to display
centroid out vec3 shown;

void main() {
    shown = colour;
#ifdef SKY
    gl_Position = view_projection * vec4(position, 0.0);
    gl_Position.z = gl_Position.w * 0.999999;
#else
    gl_Position = view_projection * vec4(position + offset, 1.0);
#endif
}
