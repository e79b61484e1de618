// A broad shadow under the body and a tight one under each shoe, which fades as the foot lifts.
#include "host_colour.glsl"
#include "landmarks.glsl"
in vec3 ground;
out vec4 pixel_colour;

float under_shoe(vec3 ankle, vec3 toes) {
    vec3 gap = to_segment(ground, ankle - vec3(0.0, 0.07, 0.0), mix(ankle, toes, 1.15));
    float rest = max(1.0 - dot(gap, gap) / 0.024, 0.0);
    rest *= rest;
    return 0.2 * rest + 0.45 * rest * rest * rest;
}

void main() {
    vec2 offset = ground.xz - mix(HIPS.xz, 0.5 * (TOES(0).xz + TOES(1).xz), 0.3);
    float body = max(1.0 - dot(offset, offset) / 0.16, 0.0);
    float light = (1.0 - 0.3 * body * body) * (1.0 - under_shoe(ANKLE(0), TOES(0))) * (1.0 - under_shoe(ANKLE(1), TOES(1)));
    pixel_colour = vec4(for_host(vec3(0.09, 0.08, 0.14)), 1.0 - light);
}
