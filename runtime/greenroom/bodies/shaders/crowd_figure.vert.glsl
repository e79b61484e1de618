// figure.vert for a crowd. A person's records are their joints' dual quaternions, their dyes and size, and their face.
#include "crowd_records.glsl"
uniform mat4 view_projection;
uniform int first_person;
in vec4 position;
in vec3 normal;
in vec4 colour;
in vec4 finish;
in vec4 weave;
in vec4 joints;
in vec4 weights;
in float dye;
out vec3 world_position;
out vec3 world_normal;
out vec4 albedo;
out vec4 surface_finish;
out vec4 grain;

#ifdef FACE
uniform vec4 head_frame;
out vec3 face_place;
flat out vec4 own_face[FACE_VECTORS];
flat out vec4 own_hair;
uniform vec4 hair_paint;
#endif

vec3 turned(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

void main() {
    int person = (first_person + gl_InstanceID) * (2 * JOINTS + 2 + FACE_VECTORS);
    vec4 dyes = record(person + 2 * JOINTS);
    vec4 more = record(person + 2 * JOINTS + 1);  // two more dyes, and the size
#ifdef FACE
    vec4 real = record(person + 2 * HEAD_JOINT);
    vec4 dual = record(person + 2 * HEAD_JOINT + 1);
    face_place = (position.xyz - head_frame.xyz) / head_frame.w;
    for (int each = 0; each < FACE_VECTORS; each++) own_face[each] = record(person + 2 * JOINTS + 2 + each);
    own_hair = vec4(dye_colour(dyes.y), hair_paint.w);
#else
    // The three heaviest joints are enough at a crowd's distance.
    ivec3 slots = person + 2 * ivec3(joints.xyz + 0.5);
    mat3x4 reals = mat3x4(record(slots.x), record(slots.y), record(slots.z));
    vec3 shares = weights.xyz * (step(0.0, reals[0] * reals) * 2.0 - 1.0);
    vec4 real = reals * shares;
    float size = inversesqrt(dot(real, real));
    real *= size;
    vec4 dual = mat3x4(record(slots.x + 1), record(slots.y + 1), record(slots.z + 1)) * shares * size;
#endif
    vec3 shift = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    world_position = turned(real, position.xyz * more.z) + shift;
    world_normal = turned(real, normal);
    float own = dot(dyes, vec4(equal(vec4(dye), vec4(0.0, 1.0, 2.0, 3.0)))) + dot(more.xy, vec2(equal(vec2(dye), vec2(4.0, 5.0))));
    albedo = vec4(colour.rgb * (dye < 0.0 ? vec3(1.0) : dye_colour(own)), colour.a);
    surface_finish = finish;
    grain = weave;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
