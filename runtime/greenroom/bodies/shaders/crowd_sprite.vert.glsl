// One card for each person: upright, or with SHADOW flat on the ground.
// Their records are x, z, size and a stride from -1 to 1 plus 4 times a whole smile, and then four dyes.
#include "crowd_records.glsl"
uniform mat4 view_projection;
uniform vec3 camera_position;
uniform vec2 people;  // the first, and the one after the last
in vec3 corner;       // and which of an instance's BATCH cards it is
out vec2 spot;
#ifndef SHADOW
flat out float stride;
flat out float smile;
flat out vec3 skin;
flat out vec3 hair;
flat out vec3 top;
flat out vec3 bottom;
#endif

void main() {
    int person = int(people.x) + gl_InstanceID * BATCH + int(corner.z);
    vec4 stand = record(2 * min(person, int(people.y) - 1));
    vec3 feet = vec3(stand.x, 0.006, stand.y);
    float size = person < int(people.y) ? stand.z : 0.0;
#ifdef SHADOW
    spot = corner.xy;
    vec3 place = feet + 0.42 * size * vec3(corner.x, 0.0, -corner.y);
#else
    vec3 to_camera = normalize(camera_position - feet);
    vec3 right = normalize(vec3(to_camera.z, 0.0, -to_camera.x) + vec3(1e-5, 0.0, 0.0));
    // It leans back from a high camera, or it would vanish from above.
    vec3 up = vec3(0.0, 1.0, 0.0) + 0.3 * to_camera.y * to_camera.y * cross(to_camera, right);
    spot = vec2(0.24 * corner.x, 0.78 + 0.78 * corner.y);
    vec3 place = feet + size * (spot.x * right + spot.y * up);
    vec4 dyes = record(2 * min(person, int(people.y) - 1) + 1);
    smile = floor(stand.w / 4.0 + 0.5);
    stride = stand.w - 4.0 * smile;
    skin = dye_colour(dyes.x);
    hair = dye_colour(dyes.y);
    top = dye_colour(dyes.z);
    bottom = dye_colour(dyes.w);
#endif
    gl_Position = view_projection * vec4(place, 1.0);
}
