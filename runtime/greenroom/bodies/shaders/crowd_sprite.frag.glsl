// A far person as a flat sprite, or its shadow.
#include "lighting.glsl"
in vec2 spot;
out vec4 pixel_colour;
#ifdef SHADOW

void main() {
    float rest = max(1.0 - dot(spot, spot), 0.0);
    pixel_colour = vec4(0.09, 0.08, 0.14, 0.42 * rest * rest);
}
#else
flat in float stride;
flat in float smile;
flat in vec3 skin;
flat in vec3 hair;
flat in vec3 top;
flat in vec3 bottom;

float stroke(vec2 point, float x, float low, float high, float radius) {
    return length(point - vec2(x, clamp(point.y, low, high))) / radius;
}

void main() {
    float pixel = fwidth(spot.y);
    vec2 side = vec2(abs(spot.x), spot.y);
    float head = stroke(side, 0.0, 1.39, 1.41, 0.14);
    float raised = max(stride * sign(spot.x), 0.0);
    float trunk = min(stroke(side, 0.0, 0.86, 1.1, 0.155), stroke(side, 0.165, 0.78 + 0.1 * (abs(stride) - raised), 1.13, 0.055));
    float leg = stroke(side, 0.072, 0.06 + 0.2 * raised, 0.78, 0.066);
    // Under a few pixels the gaps are filled, so that nobody flickers.
    if (min(head, min(trunk, leg)) > 1.0 + 3.0 * pixel) discard;
    float eye = length(side - vec2(0.05, 1.385)) - 0.016;
    float mouth = max(abs(side.y - 1.318 - smile * (9.0 * side.x * side.x - 0.008)) - 0.006, side.x - 0.042);
    vec3 face = skin * (1.0 - 0.85 * clamp(0.5 - min(eye, mouth) / pixel, 0.0, 1.0) * min(0.02 / pixel, 1.0));
    vec3 colour = spot.y > 0.76 || side.x > 0.15 ? top : bottom;
    if (spot.y > 1.25) colour = spot.y > 1.47 - 6.0 * side.x * side.x ? hair : face;
    colour *= 0.9 * mix(ground_colour, sky_colour, 0.6) + key_colour * (0.5 - 1.2 * spot.x);
    pixel_colour = vec4(to_display(colour), 1.0);
}
#endif
