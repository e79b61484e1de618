// Hair and cloth that swing, moved after skinning from where the rig alone would put them.
#include "skinning.glsl"
// A row for each spring joint: a rotation, and the shift that follows it. It is a texture, since phones have few uniforms.
uniform sampler2D spring_table;
in vec4 spring_joints;
in vec4 spring_weights;  // the heaviest first; they add up to 1 at most

void swing(inout vec3 place, inout vec3 facing) {
    vec3 skinned = place;
    vec3 faced = facing;
    for (int each = 0; each < 4 && spring_weights[each] > 0.0; each++) {
        int joint = int(spring_joints[each] + 0.5);
        if (joint >= textureSize(spring_table, 0).y) break;
        vec4 rotation = texelFetch(spring_table, ivec2(0, joint), 0);
        place += spring_weights[each] * (turned(rotation, skinned) + texelFetch(spring_table, ivec2(1, joint), 0).xyz - skinned);
        facing += spring_weights[each] * (turned(rotation, faced) - faced);
    }
}
