// The mouth's shape, shared by the vertex shader that models the lips and the fragment shader that paints them.
// Places are metres from the centre of a teenager's head, seen from the front.
uniform vec4 expression[FACE_VECTORS];
uniform vec4 features_shown[1];
uniform vec4 face_sizes;  // half a brow's thickness, the lower lip's height, the moustache's, the beard's density

// The channels are read for the side that is being drawn: 1 is the face's left, and -1 its right.
float face_side = 0.0;

// The lips pass gradually from one side's shape to the other's.
void choose_side(vec2 place) {
    float half_blend = mix(0.02, 0.005, smoothstep(-0.058, -0.04, place.y));
    face_side = 2.0 * smoothstep(-half_blend, half_blend, place.x) - 1.0;
}

struct Mouth {
    float half_width;
    float across;  // -1 and 1 at the corners
    float middle;  // the line between closed lips
    float above;   // how far the opening reaches above that line at the centre
    float below;
    float top;     // the opening's edges here
    float bottom;
    float lip;     // the lower lip's height here
};

Mouth mouth_at(float x) {
    Mouth mouth;
    float grin = max(SMILE, 0.0);
    float frown = max(-SMILE, 0.0);
    mouth.half_width = (0.030 + 0.005 * grin + 0.002 * frown) * (1.0 + 0.45 * MOUTH_WIDTH) * (1.0 - 0.25 * PUCKER + 0.08 * PRESS + 0.16 * DIMPLES);
    mouth.across = (x - 0.005 * SMIRK) / mouth.half_width;
    float u = clamp(mouth.across, -1.25, 1.25);
    float rest = max(1.0 - u * u, 0.0);
    float gap = ((0.036 + 0.006 * grin) * MOUTH_OPEN + 0.012 * JAW_STRETCH + 0.015 * TEETH * (1.0 - 0.7 * MOUTH_OPEN)) * (1.0 - PRESS * PRESS);
    float bend = (0.0022 + 0.0145 * BOTH_SMILE) * (1.0 - 0.45 * PUCKER);
    mouth.middle = -0.083 + bend * (u * u - 0.38) + 0.0075 * SMIRK * u * (1.0 + 0.4 * u * sign(SMIRK));
    mouth.middle += (0.012 * (SMILE - BOTH_SMILE) + 0.002 * DIMPLES) * u * u + CHIN * (0.0075 * rest - 0.001);
    mouth.middle += 0.004 * SNEER * rest - gap * (0.12 + 0.2 * frown);
    mouth.above = gap * (0.33 - 0.08 * grin + 0.05 * frown);
    mouth.below = gap - mouth.above + 0.009 * LOWER_LIP;
    mouth.above += 0.0085 * UPPER_LIP * (1.0 + 0.8 * u * u);
    // An ellipse, squarer when the teeth are bared.
    float swell = sqrt(rest * (1.0 + TEETH * (1.0 - grin) * u * u));
    mouth.top = mouth.middle + mouth.above * mix(swell, rest, 0.6 * grin);
    mouth.bottom = mouth.middle - mouth.below * mix(swell, rest, 0.25 * grin);
    mouth.lip = face_sizes.y * (1.0 + 0.45 * PUCKER - 0.65 * PRESS - 0.2 * grin - 0.3 * DIMPLES + 0.45 * CHIN - 6.0 * gap);
    mouth.lip *= max(1.0 - mouth.across * mouth.across / (1.0 + 8.0 * gap + 0.2 * PUCKER), 0.0);
    return mouth;
}

// How far the lips and moustache stand out from the face.
float mouth_relief(vec2 place) {
    Mouth mouth = mouth_at(place.x);
    float centred = smoothstep(0.0, 1.0, 1.25 - abs(mouth.across));
    vec3 off = (place.y - vec3(mouth.top + 0.004, mouth.bottom - 0.0055, mouth.top + 0.013)) / vec3(0.006, 0.0055, 0.008);
    vec3 ridges = exp(-off * off);
    float lips = max(ridges.x, 0.9 * ridges.y) * face_sizes.y * (0.6 + 0.7 * PUCKER - 0.4 * PRESS);
    float hollow = smoothstep(0.0, 0.008, min(mouth.top - place.y, place.y - mouth.bottom));
    return centred * (lips + 0.35 * face_sizes.z * ridges.z - 0.005 * hollow);
}
