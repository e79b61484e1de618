// The face, painted from its place on the head and the expression, so that it is sharp at any size.
#include "lighting.glsl"
#include "face_eyes.glsl"
#include "face_lips.glsl"
#ifdef OWN_HAIR
#define hair_paint OWN_HAIR
#else
uniform vec4 hair_paint;  // the hair's colour, and how much of it shows on a shaved scalp
#endif
in vec3 world_position;
in vec3 world_normal;
in vec4 albedo;
in vec4 grain;  // metres into the beard, and into the scalp
in vec3 face_place;
out vec4 pixel_colour;

float freckles(vec2 place, float pixel) {
    vec2 cell = floor(place / 0.0085);
    vec3 chance = fract(sin(dot(cell, vec2(12.9, 78.2)) + vec3(0.0, 1.0, 2.0)) * 437.5);
    float spot = length(place - (cell + 0.22 + 0.56 * chance.xy) * 0.0085) - 0.0007 - 0.0008 * chance.z;
    return inside(spot, pixel + 0.0008) * glow(vec2(abs(place.x) - 0.048, place.y + 0.042), vec2(0.036, 0.014));
}

// How deep the skin is folded, by age and by the expression.
float lines(vec2 side, Mouth mouth, float pixel) {
    float age = face_marks.y;
    float width = 0.0022 + pixel;
    float depth = FURROW * crease(side, vec2(0.0065, 0.018 + 0.012 * BROW_INNER + 0.008), vec2(0.0105, 0.054 + 0.012 * BROW_INNER), 0.0015, width);
    vec2 cheek = vec2(mouth.half_width + 0.014, -0.086 + 0.008 * SMILE);
    float lifted = max(max(0.3 * SMILE, max(SNEER, UPPER_LIP)), max(0.5 * age, 0.22 * face_marks.w));
    depth += 0.75 * lifted * crease(side, vec2(face_marks.z + 0.009, -0.040), cheek, 0.004, 1.6 * width);
    vec2 nose = vec2(side.x, abs(side.y + 0.010 - 0.35 * side.x));
    depth += 0.8 * SNEER * crease(nose, vec2(-0.006, 0.004), vec2(0.018, 0.004), 0.0, width);
    depth += ramp(0.75, 1.0, SNEER) * crease(side, vec2(0.006, -0.014), vec2(0.026, -0.034), 0.002, 1.2 * width);
    vec2 forehead = vec2(side.x, abs(side.y - 0.078 + 3.0 * side.x * side.x));
    float raised = max(0.25 * ramp(0.6, 1.0, BROW_INNER), 0.4 * age);
    depth += raised * crease(forehead, vec2(-0.045, 0.005), vec2(0.045, 0.005), 0.0, width);
    vec2 temple = vec2(side.x, abs(side.y + 0.010));
    depth += 0.7 * age * crease(temple, vec2(0.085, 0.002), vec2(0.102, 0.008), 0.0, width);
    depth += 0.5 * age * crease(side, vec2(0.032, -0.026), vec2(0.078, -0.030), -0.007, width);
    if (DIMPLES + CHIN > 0.0) {
        vec2 corner = side - vec2(mouth.half_width, -0.081);
        depth += 1.5 * DIMPLES * crease(corner, vec2(0.0, 0.014), vec2(0.0, -0.012), 0.005, 1.6 * width);
        depth += 1.2 * CHIN * crease(side, vec2(-0.024, -0.108), vec2(0.024, -0.108), 0.010, 1.3 * width);
        depth += 0.6 * CHIN * crease(side, vec2(-0.014, -0.117), vec2(0.014, -0.117), 0.005, width);
    }
    // A cheek that is raised as far as it goes creases the corner of the eye.
    if (LID_LOWER > 0.75) {
        vec2 outside_eye = vec2(side.x, abs(side.y + 0.009));
        float creased = ramp(0.75, 1.0, LID_LOWER);
        depth += 0.8 * creased * crease(outside_eye, vec2(0.083, 0.002), vec2(0.104, 0.009), 0.0, width);
    }
    // Only the old have lines from the mouth to the jaw, and a third across the forehead.
    float old = max(age - 1.0, 0.0);
    depth += 0.6 * old * crease(side, cheek + vec2(-0.008, 0.0), vec2(0.036, -0.126), 0.003, 1.4 * width);
    depth += 0.5 * old * crease(vec2(side.x, side.y + 3.0 * side.x * side.x), vec2(-0.036, 0.063), vec2(0.036, 0.063), 0.0, width);
    return min(depth, 1.0);
}

vec3 paint_skin(vec3 skin, vec2 place, Mouth mouth, float pixel) {
    vec2 side = vec2(abs(place.x), place.y);
    float shown = features_shown[0].x;
    float flush = max(BLUSH, 0.0) * shown;
    float pallor = max(-BLUSH, 0.0) * shown;
    vec3 rose = skin * vec3(1.05, 0.5, 0.52) + vec3(0.10, 0.014, 0.025) * flush;
    float cheeks = glow(side - vec2(0.068, -0.05), vec2(0.028, 0.019) * (1.0 + 0.2 * flush));
    float nose = glow(side - vec2(0.0, -0.04), vec2(0.016, 0.014));
    vec3 colour = mix(skin, rose, min(cheeks * (0.34 * (1.0 - 0.45 * face_marks.w) * (1.0 - pallor) + 0.8 * flush) + nose * 0.3 * (1.0 - 0.4 * flush), 1.0));
    colour = mix(colour, dot(skin, vec3(0.4, 0.5, 0.1)) * vec3(1.05, 1.0, 1.05), 0.25 * pallor * glow(side, vec2(0.09)));
    colour *= 1.0 - vec3(0.36, 0.5, 0.52) * glow(side - vec2(0.8 * face_marks.z, -0.0535), vec2(0.0042, 0.0022));
    colour *= 1.0 - vec3(0.16, 0.24, 0.25) * glow(side - vec2(0.0, -0.056), vec2(face_marks.z + 0.002, 0.0045));
    colour *= 1.0 - vec3(0.35, 0.55, 0.66) * face_marks.x * freckles(place, pixel);
    return colour * (1.0 - vec3(0.36, 0.48, 0.5) * lines(side, mouth, pixel) * shown);
}

vec3 paint_drop(vec3 colour, vec2 offset, float radius, float pixel, inout float unlit) {
    float rise = clamp(offset.y / (2.6 * radius + 1e-5), 0.0, 1.0);
    float gap = length(offset - vec2(0.0, 2.6 * radius * rise)) - radius * (1.0 - rise);
    float cover = inside(gap, pixel) * ramp(0.0, 0.002, radius);
    vec3 water = mix(vec3(0.32, 0.58, 0.85), vec3(0.7, 0.88, 1.0), ramp(0.0, 0.003, -gap));
    unlit = max(unlit, 0.6 * cover);
    return mix(colour, water + glow(offset - radius * vec2(-0.3, 0.2), vec2(0.0016)), 0.88 * cover);
}

void main() {
    vec2 place = face_place.xy;
    choose_side(place);
    float pixel = 0.72 * length(vec2(length(dFdx(place)), length(dFdy(place)))) + 1e-5;
    float front = ramp(0.0, 0.03, face_place.z);
    Mouth mouth = mouth_at(place.x);
    vec3 plain = mix(albedo.rgb, paint_skin(albedo.rgb, place, mouth, pixel), front);

    float ragged = strands(atan(abs(place.x), face_place.z + 0.02) * 0.14 + 0.1 * place.y);
    vec3 hair = hair_paint.rgb * (0.85 + 0.15 * ragged);
    float softness = 0.001 + pixel + 0.012 * (1.0 - face_sizes.w);
    float beard = face_sizes.w * ramp(-softness, softness, grain.x + 0.0012 * ragged);
    float round_lips = length(vec2(mouth.across * 1.05, (place.y - mouth.bottom + 0.002) / 0.0115));
    beard *= mix(1.0, ramp(0.8, 1.1, round_lips + 0.05 * ragged), front * features_shown[0].x);
    float scalp = hair_paint.w * ramp(-0.003, 0.004 + 0.1 * (1.0 - hair_paint.w), grain.y + 0.0008 * ragged);
    plain = mix(plain, hair, max(beard, scalp));

    float unlit = 0.0;
    vec3 colour = paint_eye(plain, place, pixel, unlit);
    colour = paint_brow(colour, hair_paint.rgb, place, pixel);
    colour = paint_lips(colour, albedo.rgb, mouth, place, pixel, eye_paint.w, unlit);
    colour = mix(colour, hair, moustache(mouth, place, ragged));
    vec2 tear = vec2(abs(place.x) - 0.071, place.y + 0.036 + TEARS * (0.014 + 0.007 * sign(place.x)));
    colour = paint_drop(colour, tear, 0.0062 * ramp(0.4, 0.8, TEARS), pixel, unlit);
    colour = paint_drop(colour, place - vec2(-0.094, 0.020), 0.0072 * ramp(0.2, 0.7, SWEAT), pixel, unlit);

    float shown = front * features_shown[0].x;
    colour = mix(plain, colour, shown);
    float bare = 1.0 - max(beard, scalp);
    vec3 normal = normalize(world_normal);
    vec3 lit = shade(colour, normal, world_position, albedo.a, 1.0, mix(0.3, 0.2, albedo.r) * bare * ramp(0.0, 0.6, colour.r / max(albedo.r, 1e-3)));
    lit += colour * fill_light(albedo.rgb, normal, world_position) * albedo.a * bare;
    pixel_colour = vec4(to_display(mix(lit, colour, unlit * shown)), 1.0);
}
