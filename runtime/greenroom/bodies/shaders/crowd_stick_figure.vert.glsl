// A person as rounded strokes that face the camera, each between two joints. Their records are POINTS and their dyes.
#include "crowd_records.glsl"
uniform mat4 view_projection;
uniform vec3 camera_position;
in vec4 limb;    // the points at its two ends, and their radii
in vec4 corner;  // which end, how far along and across from it, and whether it is the head
in vec3 paint;   // the dye at its start, that at its end, and where they meet
out vec3 bulge;
out vec3 to_camera;
out float past_seam;
flat out vec3 first_colour;
flat out vec3 second_colour;
flat out vec4 facing;  // of a head, and how far down its hair comes; nothing for a limb
flat out vec3 crown;

void main() {
    int person = gl_InstanceID * (POINTS + 2);
    vec4 start = record(person + int(limb.x));
    vec3 end = record(person + int(limb.y)).xyz;
    vec4 dyes = record(person + POINTS);
    vec4 more = record(person + POINTS + 1);  // the shoes' dye, the hair's length, the size and the girth
    to_camera = normalize(camera_position - start.xyz);
    vec3 across = normalize(cross(end - start.xyz, to_camera) + 1e-5);
    bulge = corner.y * cross(to_camera, across) + corner.z * across;
    float radius = mix(limb.z, limb.w, corner.x) * more.z * mix(more.w, 1.0, corner.w);
    vec3 place = mix(start.xyz, end, corner.x) + radius * (bulge + 0.7 * to_camera);
    vec4 choices = vec4(0.0, 1.0, 2.0, 3.0);
    first_colour = dye_colour(paint.x > 3.5 ? more.x : dot(dyes, vec4(equal(paint.xxxx, choices))));
    second_colour = dye_colour(paint.y > 3.5 ? more.x : dot(dyes, vec4(equal(paint.yyyy, choices))));
    past_seam = corner.x - paint.z;
    facing = vec4(record(person + POINTS - 1).xyz - start.xyz, more.y) * corner.w;
    crown = normalize(end - start.xyz);
    gl_Position = view_projection * vec4(place, 1.0);
}
