// A square of floor under one figure.
#include "landmarks.glsl"
#include "camera.glsl"
in vec2 corner;
out vec3 ground;

void main() {
    vec2 feet = 0.5 * (TOES(0).xz + ANKLE(1).xz);
    vec2 reach = 0.36 + 0.5 * (abs(TOES(0).xz - ANKLE(1).xz) + abs(feet - HIPS.xz));
    vec2 place = 0.5 * (feet + HIPS.xz) + corner * reach;
    ground = vec3(place.x, 0.0, place.y);
    gl_Position = view_projection * vec4(place.x, 0.004, place.y, 1.0);
}
