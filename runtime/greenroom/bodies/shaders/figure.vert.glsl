// Dual-quaternion skinning (Kavan et al. 2008), for every material of a figure.
#include "landmarks.glsl"
#include "skinning.glsl"
#ifndef FACE
#include "springs.glsl"
#endif
#include "camera.glsl"
in vec4 position;  // and the slack of loose cloth
in vec3 normal;
in vec4 colour;  // linear, and baked openness
in vec4 finish;
in vec4 weave;
in vec4 joints;
in vec4 weights;
out vec3 world_position;
out vec3 world_normal;
out vec4 albedo;
out vec4 surface_finish;
out vec4 grain;

#ifdef FACE
#include "mouth.glsl"
uniform vec4 head_frame;  // the head's centre in the bind pose, and its size
out vec3 face_place;
#endif

// A forearm and hand darken what they come close to, which no baking can foresee. The arm itself faces away.
float clear_of(vec3 place, vec3 outward, vec3 elbow, vec3 knuckle) {
    vec3 gap = to_segment(place + vec3(0.0, 0.015, 0.0), elbow, knuckle);
    vec3 direct = gap + vec3(0.0, 0.015, 0.0);
    float facing = smoothstep(0.0, 0.7, dot(outward, direct) * inversesqrt(dot(direct, direct) + 1e-6));
    return 1.0 - 0.8 * facing * min(0.0022 / (dot(gap, gap) + 1e-6), 1.0) * smoothstep(0.0006, 0.0018, dot(direct, direct));
}

void main() {
    ivec4 slots = 2 * ivec4(joints + 0.5);
    mat4 reals = mat4(skin[slots.x], skin[slots.y], skin[slots.z], skin[slots.w]);
    mat4 duals = mat4(skin[slots.x + 1], skin[slots.y + 1], skin[slots.z + 1], skin[slots.w + 1]);
    vec4 shares = weights * (step(0.0, reals[0] * reals) * 2.0 - 1.0);
    vec4 real = reals * shares;
    float size = inversesqrt(dot(real, real));
    real *= size;
    world_position = turned(real, position.xyz) + shift(real, duals * shares * size);
    world_normal = turned(real, normal);
    // A skirt settles onto the lap of someone who sits.
    float level = turned(real, vec3(0.0, 0.0, 1.0)).y;
    world_position -= turned(real, vec3(0.0, 0.0, position.w * level * level));

#ifdef FACE
    // The features keep to the skull, so that the jaw can drop without stretching them.
    vec4 head = skin[2 * HEAD_JOINT];
    vec3 unposed = turned(head * vec4(-1.0, -1.0, -1.0, 1.0), world_position - shift(head, skin[2 * HEAD_JOINT + 1]));
    face_place = (unposed - head_frame.xyz) / head_frame.w;
    choose_side(face_place.xy);
    float shown = features_shown[0].x * step(0.04, face_place.z);
    vec2 cheek = (vec2(abs(face_place.x), face_place.y) - vec2(0.07, -0.052)) / 0.03;
    vec3 swell = vec3(0.003 * sign(face_place.x), 0.0, 0.005) * max(SMILE, 0.0) * exp(-dot(cheek, cheek));
    swell.z += mouth_relief(face_place.xy);
    world_position += turned(head, swell * shown * head_frame.w);
#else
    swing(world_position, world_normal);
#endif

    albedo = colour;
    albedo.a *= clear_of(world_position, world_normal, ELBOW(0), KNUCKLE(0));
    albedo.a *= clear_of(world_position, world_normal, ELBOW(1), KNUCKLE(1));
    surface_finish = finish;
    grain = weave;
    gl_Position = view_projection * vec4(world_position, 1.0);
}
