// The cast's face, with each person's own expression and hair.
flat in vec4 own_face[FACE_VECTORS];
flat in vec4 own_hair;
#define OWN_HAIR own_hair
#include "face.frag.glsl"
