// An imported avatar: its expressions, then the rig. Joints blend linearly, which is what glTF's weights are painted for.
#include "skinning.glsl"
#include "springs.glsl"
#include "avatar_material.glsl"
#ifdef OUTLINE
#include "avatar_outline.glsl"
#endif
#include "camera.glsl"
uniform vec4 expressions[EXPRESSION_VECTORS];
uniform sampler2D morph_table;  // two texels an entry: a shift and its expression's number, then the change of normal
in vec3 position;
in vec3 normal;
in vec4 colour;
in vec2 uv;
in vec4 joints;
in vec4 weights;
in vec2 morphs;  // this vertex's first entry, and how many it has
out vec3 world_position;
out vec3 world_normal;
out vec4 tint;
out vec2 texel;

vec4 morph_texel(int number) {
    return texelFetch(morph_table, ivec2(number % MORPH_WIDTH, number / MORPH_WIDTH), 0);
}

void main() {
    vec3 place = position;
    vec3 facing = normal;
    int first = int(morphs.x + 0.5);
    for (int entry = first; entry < first + int(morphs.y + 0.5); entry++) {
        vec4 moved = morph_texel(2 * entry);
        int number = int(moved.w + 0.5);
        float weight = expressions[number / 4][number % 4];
        place += weight * moved.xyz;
        facing += weight * morph_texel(2 * entry + 1).xyz;
    }
    world_position = world_normal = vec3(0.0);
    vec4 shares = weights / dot(weights, vec4(1.0));
    for (int each = 0; each < 4; each++) {
        int slot = 2 * int(joints[each] + 0.5);
        vec4 real = skin[slot];
        world_position += shares[each] * (turned(real, place) + shift(real, skin[slot + 1]));
        world_normal += shares[each] * turned(real, facing);
    }
    swing(world_position, world_normal);
    tint = colour;
    vec2 scaled = uv * UV_SCALE;
    texel = UV_OFFSET + vec2(dot(UV_TURN, scaled), UV_TURN.x * scaled.y - UV_TURN.y * scaled.x);
#ifdef OUTLINE
    gl_Position = outline_position(view_projection, world_position, world_normal, texel);
#else
    gl_Position = view_projection * vec4(world_position, 1.0);
#endif
}
