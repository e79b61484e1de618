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
