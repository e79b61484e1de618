// A crowd's numbers arrive as a list of vec4 in a float texture, a fixed count for each person.
uniform sampler2D records;

vec4 record(int index) {
    vec4 texel = texelFetch(records, ivec2(index & 1023, index >> 10), 0);
#ifdef BGRA
    return texel.bgra;
#else
    return texel;
#endif
}

// From 0xRRGGBB, which a float holds exactly, to linear light.
vec3 dye_colour(float dye) {
    int bits = int(dye);
    return pow(vec3(ivec3(bits >> 16, bits >> 8, bits) & 255) / 255.0, vec3(2.2));
}
