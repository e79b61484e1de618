uniform vec4 material[MATERIAL_ROWS];
#define TINT material[0]
#define UV_SCALE material[1].xy
#define UV_OFFSET material[1].zw
#define UV_TURN material[2].xy  // its cosine and sine
#define CUTOFF material[2].z    // The surface is solid where its alpha reaches this.
#define GLOSS material[2].w
#define SHADE_TINT material[3].rgb
#define GLOW material[4].rgb
#define TOON_EDGE vec2(material[3].w, material[4].w)  // how far a surface faces the light, from shaded to lit
#define STYLE material[5].x                           // lit, unlit or toon
#define HAS_PICTURE (material[5].y > 0.5)
#define HAS_GLOW_PICTURE (material[5].z > 0.5)
// Only a TOON material has the rest.
#define SHIFT_SCALE material[6].x       // of the shift picture
#define AMBIENT_EVENNESS material[6].y  // 1 where the sky and the ground light every side alike
#define RIM_LIGHTING material[6].z      // 0 where the rim glows, and 1 where it takes the scene's light
#define RIM_TINT material[7].rgb
#define RIM_POWER material[7].w
#define MATCAP_TINT material[8].rgb
#define RIM_LIFT material[8].w
#define OUTLINE_TINT material[9].rgb
#define OUTLINE_LIGHTING material[9].w   // how far the surface's own colour multiplies the outline's
#define OUTLINE_METRES material[10].x
#define OUTLINE_SHARE material[10].y     // of the picture's height
#define OUTLINE_DISTANCE material[10].z  // Beyond this, OUTLINE_SHARE falls as the avatar shrinks.

vec4 linear(vec4 stored) {
    return vec4(pow(stored.rgb, vec3(2.2)), stored.a);
}
