// Eyes and brows. `unlit` rises where a feature should stay readable in any light.
#include "paint.glsl"
#include "mouth.glsl"
uniform vec4 eye_shape;  // half width, height against it, slant, how pointed the corners are
uniform vec4 eye_paint;  // the iris's colour, and whether the lashes are long
uniform vec4 face_marks;  // freckles, wrinkles, the half width of the nose, maturity

const vec2 EYE = vec2(0.054, -0.006);
const vec3 INK = vec3(0.012, 0.007, 0.007);

// 1 in the middle of the eye, 0 at its corners and negative beyond.
float arch(float x) {
    float rest = 1.0 - x * x;
    float soft = sqrt(eye_shape.w);
    return (sqrt(max(rest, 0.0) + eye_shape.w) - soft + min(rest, 0.0)) / (sqrt(1.0 + eye_shape.w) - soft);
}

// The heights of the lower and upper lids, in half widths.
vec2 lids(float x) {
    // Smiling eyes close sooner, and upward.
    float merry = ramp(0.25, 0.55, LID_LOWER) * ramp(0.0, 0.6, SMILE);
    float open = (1.0 + min(LID_UPPER, 0.0)) * max(1.0 - BLINK * (1.0 + 0.6 * merry), 0.0);
    float stare = max(LID_UPPER, 0.0);
    float shut = mix(-0.36, 0.42, merry * (1.0 - open));
    float lower = mix(-0.66 - 0.14 * stare, -0.04, max(LID_LOWER, -0.3)) + 0.06 * GAZE_Y + 0.3 * SQUINT * (1.0 - max(LID_LOWER, 0.0));
    float upper = 0.80 + 0.3 * stare + 0.12 * GAZE_Y + LID_TILT * (0.42 * x - 0.1 * abs(LID_TILT)) - 0.08 * x;
    upper -= SQUINT * (0.36 - 0.25 * x * x);
    vec2 heights = vec2(mix(shut, lower, ramp(0.0, 0.45, open)), mix(shut, upper, open * (1.25 - 0.25 * open)));
    // A lower lid that a cheek pushes up flattens in the middle first.
    heights.x += 0.2 * max(LID_LOWER, 0.0) * open * (0.4 - x * x);
    heights.y = max(heights.x, heights.y);
    return (eye_shape.z + 0.07 * LID_TILT) * x - 0.1 + heights * arch(x) * eye_shape.y;
}

vec3 eyeball(vec2 place, float below_lid, float pixel) {
    vec2 centre = vec2(sign(place.x) * (EYE.x - 0.002), EYE.y + 0.0005) + vec2(GAZE_X, GAZE_Y) * vec2(0.0135, 0.009);
    float radius = 0.0168 * (0.55 + 0.48 * eye_shape.y) * (1.0 + 0.24 * IRIS);
    vec2 offset = (place - centre) / radius;
    float reach = length(offset);
    float blur = pixel / radius;
    vec3 iris = eye_paint.rgb * mix(1.9, 0.4, ramp(-0.9, 0.6, offset.y));
    iris = mix(iris, eye_paint.rgb * 0.14, ramp(0.72, 1.0, reach));
    iris = mix(iris, vec3(0.005), inside(reach - 0.52 - 0.08 * IRIS, blur));
    vec3 white = mix(vec3(0.95, 0.93, 0.91), vec3(0.95, 0.78, 0.77), 0.6 * TEARS);
    vec3 colour = mix(white, iris, inside(reach - 1.0, blur)) * mix(0.5, 1.0, ramp(0.0, 0.42, below_lid));
    float shine = max(TEARS, IRIS);
    colour = mix(colour, vec3(1.2), inside(length(offset - vec2(-0.36, 0.3)) - 0.21 - 0.06 * shine, blur));
    return mix(colour, vec3(0.9), (0.5 + 0.5 * shine) * inside(length(offset - vec2(0.4, -0.36)) - 0.09 - 0.06 * shine, blur));
}

vec3 paint_eye(vec3 colour, vec2 place, float pixel, inout float unlit) {
    // An older face has smaller eyes, a little closer together.
    float size = 1.0 - 0.17 * face_marks.w;
    vec2 middle = vec2(sign(place.x) * EYE.x, EYE.y);
    place = middle + (place - middle + vec2(sign(place.x) * 0.003 * face_marks.w, 0.0)) / size;
    pixel /= size;
    vec2 eye = (vec2(abs(place.x), place.y) - EYE) / eye_shape.x;
    vec2 edge = lids(eye.x);
    float within = ramp(1.05, 0.75, abs(eye.x));
    // Sockets are shaded on light skin. On dark skin the lids catch the light, so that shut eyes still show.
    vec3 socket = mix(vec3(0.80, 0.68, 0.68), vec3(1.6, 1.5, 1.4), ramp(0.3, 0.1, colour.r));
    colour *= mix(vec3(1.0), socket, 0.7 * glow(eye - vec2(-0.1, 0.4), vec2(0.95, 0.62)));
    float fold = max(edge.y + 0.3, (0.98 * eye_shape.y) * arch(eye.x * 0.88) - 0.1 + eye_shape.z * eye.x - 0.12);
    colour *= 1.0 - vec3(0.24, 0.32, 0.33) * within * ramp(0.1, 0.0, abs(eye.y - fold));
    colour *= 1.0 - vec3(0.2, 0.28, 0.28) * within * max(LID_LOWER, 0.0) * ramp(0.14, 0.0, abs(eye.y - edge.x + 0.24));

    float opening = between(eye.y - edge.y, edge.x - eye.y) * step(abs(eye.x), 1.0);
    float rim = between(eye.y - edge.x, edge.x - 0.06 - eye.y) * ramp(1.0, 0.9, abs(eye.x));
    colour *= 1.0 - rim * vec3(0.45, 0.58, 0.6) * ramp(-1.6, 0.6, eye.x);
    vec3 ball = eyeball(place, edge.y - eye.y, pixel);
    ball = mix(ball, vec3(0.72, 0.88, 1.0), 0.85 * ramp(0.1, 0.5, TEARS) * fill(eye.y - edge.x - 0.17 * TEARS));
    colour = mix(colour, ball, opening);
    unlit = max(unlit, 0.72 * opening);

    // The lash line is the upper lid again, a little wider and higher.
    float weight = 0.11 + (0.03 + 0.09 * eye_paint.w) * ramp(-0.9, 0.8, eye.x) + 0.25 * pixel / eye_shape.x;
    weight += 0.05 * max(BLINK, -LID_UPPER);
    float wide = (eye.x - 0.03) / 1.09;
    float outer = lids(wide).y + weight * ramp(-1.25, -0.4, wide);
    float corner = eye_shape.z * eye.x + 0.07 * LID_TILT * eye.x - 0.1;
    float inner = abs(eye.x) < 1.0 ? edge.y : corner;
    float lash = between(eye.y - outer, inner - eye.y) * ramp(1.03, 0.97, abs(wide));
    vec2 root = vec2(0.84, lids(0.84).y + 0.08);
    vec2 flick = vec2(0.43, 0.1 + 0.16 * (1.0 + min(LID_UPPER, 0.0)) * (1.0 - BLINK));
    float along = clamp(dot(eye - root, flick) / dot(flick, flick), 0.0, 1.0);
    float wing = inside(length(eye - root - flick * along) - 0.1 * (1.0 - along), pixel / eye_shape.x);
    lash = max(lash, wing * eye_paint.w * (1.0 - opening));
    unlit = max(unlit, lash);
    return mix(colour, INK * 0.6, lash);
}

vec3 paint_brow(vec3 colour, vec3 hair, vec2 place, float pixel) {
    float side = sign(place.x);
    place += vec2(0.003 * side, 0.007) * face_marks.w;
    float start = 0.025 - 0.007 * FURROW;
    float span = 0.087 - start;
    float along = clamp((abs(place.x) - start) / span, 0.0, 1.0);
    float inner = 0.040 + BROW_INNER * (BROW_INNER > 0.0 ? 0.019 : 0.021) + 0.008 * side * BROW_SKEW;
    float outer = 0.037 + 0.015 * BROW_OUTER + 0.010 * side * BROW_SKEW;
    float bow = 0.0062 + 0.0085 * BROW_ARCH + 0.004 * side * BROW_SKEW;
    float height = mix(inner, outer, along) + bow * 4.0 * along * (1.0 - along) * (0.7 + 0.6 * along);
    float slope = (outer - inner + bow * (2.8 - 0.8 * along - 7.2 * along * along)) / span;
    vec2 offset = vec2(abs(place.x) - start - along * span, place.y - height);
    offset.y *= inversesqrt(1.0 + 0.6 * slope * slope);
    float gap = length(offset) - face_sizes.x * mix(1.0, 0.36, along * along) - 0.12 * pixel;
    // Dark brows would vanish on dark skin without some light round them.
    float dark = ramp(0.3, 0.05, colour.r);
    vec3 tint = min(hair * 0.55, colour * mix(0.28, 0.05, dark));
    colour *= 1.0 + 0.4 * dark * ramp(0.016, 0.0, gap);
    return mix(colour, tint, inside(gap, pixel + 0.0004));
}
