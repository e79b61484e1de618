// Lips, teeth and tongue, and the moustache that rides on them.
#include "paint.glsl"
#include "mouth.glsl"

vec3 inside_mouth(Mouth mouth, vec2 place, float pixel) {
    float depth = mouth.above + mouth.below;
    float floor_height = mouth.middle - mouth.below;
    vec3 colour = mix(vec3(0.11, 0.012, 0.018), vec3(0.03, 0.003, 0.006), ramp(0.0, 0.02, place.y - floor_height));
    float tongue = length(vec2(mouth.across * 0.021, place.y - floor_height + 0.008)) - 0.011 - 0.24 * depth;
    colour = mix(colour, vec3(0.66, 0.15, 0.17) * (0.8 - 25.0 * tongue), inside(tongue, pixel + 0.001));
    float showing = min(0.0078 + 0.002 * TEETH, depth * (0.3 + 0.35 * TEETH + 0.3 * max(SMILE, 0.0)) + 0.007 * UPPER_LIP - 0.0027 * LOWER_LIP);
    float upper = mouth.middle + mouth.above - showing * (1.0 - 0.8 * PUCKER * (1.0 - TEETH));
    float lower = min(floor_height + (0.0095 - 0.004 * MOUTH_OPEN) * max(TEETH, LOWER_LIP) - 0.001, upper - 0.0009);
    float teeth = max(fill(upper - place.y), 0.85 * fill(place.y - lower));
    return mix(colour, vec3(0.93, 0.91, 0.86) * (1.0 - 0.5 * pow(abs(mouth.across), 4.0)), teeth);
}

vec3 paint_lips(vec3 colour, vec3 skin, Mouth mouth, vec2 place, float pixel, float rouge, inout float unlit) {
    float u = abs(mouth.across);
    float dark = ramp(0.4, 0.08, skin.r);
    float dip = 1.0 - 0.3 * ramp(0.28, 0.0, u);
    float soft = 0.0011 + 0.5 * pixel;
    float upper = ramp(soft, -soft, place.y - mouth.top - 0.68 * mouth.lip * dip) * step(mouth.middle, place.y);
    float lower = ramp(soft, -soft, mouth.bottom - mouth.lip - place.y) * step(place.y, mouth.middle);
    float present = ramp(0.0, 0.002, mouth.lip);
    vec3 lip = skin * mix(vec3(0.93, 0.60, 0.60), vec3(0.92, 0.42, 0.48), rouge) * (1.0 + dark * vec3(0.5, 0.45, 0.7));
    float under = glow(vec2(u, place.y - mouth.bottom + mouth.lip + 0.0025), vec2(0.5, 0.004));
    colour *= 1.0 - under * vec3(0.2, 0.28, 0.29);
    colour = mix(colour, lip * 0.8, upper * present);
    float gleam = glow(vec2(mouth.across + 0.12, place.y - mouth.bottom + 0.45 * mouth.lip), vec2(0.3, 0.0018));
    colour = mix(colour, lip * (1.0 + 0.25 * gleam) + 0.05 * gleam, lower * present);

    // The line between the lips has less contrast on dark skin, so it is drawn wider there.
    float line = 0.001 + 0.0005 * abs(SMILE) + (0.35 + 0.25 * dark) * pixel;
    float ends = inside((u - 1.0) * mouth.half_width - line, pixel);
    float outline = between(place.y - mouth.top - line, mouth.bottom - line - place.y) * ends;
    colour = mix(colour, skin * mix(vec3(0.2, 0.06, 0.06), vec3(0.08, 0.03, 0.03), dark), outline);
    float opening = between(place.y - mouth.top, mouth.bottom - place.y) * step(u, 1.0);
    unlit = max(unlit, 0.6 * opening);

    // A smile tucks its corners into the cheeks.
    vec2 corner = vec2((u - 1.0) * mouth.half_width, place.y - mouth_at(sign(mouth.across) * mouth.half_width + 0.005 * SMIRK).middle);
    float tuck = clamp(SMILE + SMIRK * sign(mouth.across), 0.0, 1.0);
    colour *= 1.0 - vec3(0.42, 0.55, 0.56) * tuck * crease(corner, vec2(-0.004, 0.006), vec2(0.005, -0.005), 0.002, 0.0016 + pixel);
    return mix(colour, inside_mouth(mouth, place, pixel), opening);
}

float moustache(Mouth mouth, vec2 place, float ragged) {
    float u = abs(place.x) / (0.002 + 0.8 * face_sizes.z + mouth.half_width);
    float base = mouth.top + 0.003 - 0.007 * ramp(0.6, 1.1, u) + 0.0012 * ramp(0.2, 0.0, u);
    float height = face_sizes.z * (1.0 - u * u * u) * (1.0 - 0.2 * ramp(0.2, 0.0, u));
    return between(base + 0.0005 * ragged - place.y, place.y - min(base + height, -0.057)) * step(u, 1.0) * step(0.001, height);
}
