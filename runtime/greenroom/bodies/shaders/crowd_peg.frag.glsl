// A paper doll, or its shadow.
#include "lighting.glsl"
in vec2 spot;
out vec4 pixel_colour;
#ifdef SHADOW

void main() {
    float rest = max(1.0 - dot(spot, spot), 0.0);
    pixel_colour = vec4(0.09, 0.08, 0.14, 0.42 * rest * rest);
}
#else
flat in float stride;  // -1 to 1
flat in vec3 skin;
flat in vec3 hair;
flat in vec3 top;
flat in vec3 bottom;

float stroke(vec2 point, float x, float low, float high, float radius) {
    return length(point - vec2(x, clamp(point.y, low, high))) / radius;
}

void main() {
    vec2 side = vec2(abs(spot.x), spot.y);
    float head = stroke(side, 0.0, 1.39, 1.41, 0.14);
    float raised = max(stride * sign(spot.x), 0.0);
    float trunk = min(stroke(side, 0.0, 0.86, 1.1, 0.155), stroke(side, 0.165, 0.78 + 0.1 * (abs(stride) - raised), 1.13, 0.055));
    float leg = stroke(side, 0.072, 0.06 + 0.2 * raised, 0.78, 0.066);
    // Under a few pixels the gaps are filled, so that nobody flickers.
    if (min(head, min(trunk, leg)) > 1.0 + 3.0 * fwidth(spot.y)) discard;
    vec3 colour = spot.y > 1.25 ? (spot.y > 1.45 - 3.0 * side.x * side.x ? hair : skin) : trunk < leg || spot.y > 0.76 ? top : bottom;
    colour *= 0.9 * mix(ground_colour, sky_colour, 0.6) + key_colour * (0.5 - 1.2 * spot.x);
    pixel_colour = vec4(to_display(colour), 1.0);
}
#endif
