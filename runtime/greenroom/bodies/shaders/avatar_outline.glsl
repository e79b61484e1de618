// MToon's outline is the back of a second copy of the mesh, pushed out along its normals.
#include "avatar_material.glsl"
uniform sampler2D width_picture;

// OUTLINE_DISTANCE is for a lens of 60 degrees. A longer lens brings an avatar as near as it looks.
const float USUAL_ZOOM = 1.732;
// Where the outline has no width, it must lose the depth test to a surface that has two sides.
const float DEPTH_BIAS = 2e-6;

// In clip space, from a skinned vertex.
vec4 outline_position(mat4 camera, vec3 place, vec3 facing, vec2 at) {
    float zoom = length(vec3(camera[0].y, camera[1].y, camera[2].y));
    float depth = max((camera * vec4(place, 1.0)).w, 0.0);
    float picture_height = 2.0 * min(depth / zoom, OUTLINE_DISTANCE / USUAL_ZOOM);  // in metres, at this depth
    float width = OUTLINE_METRES + OUTLINE_SHARE * picture_height;
#ifdef WIDTH_PICTURE
    width *= textureLod(width_picture, at, 0.0).g;
#endif
    vec4 clip = camera * vec4(place + width * facing * inversesqrt(dot(facing, facing) + 1e-12), 1.0);
    clip.z += DEPTH_BIAS * clip.w;
    return clip;
}
