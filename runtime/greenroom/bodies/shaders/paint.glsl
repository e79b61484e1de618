// Brushes for drawing in a fragment shader. A field is negative inside its shape.

// Like smoothstep, but `start` may be the greater.
float ramp(float start, float end, float value) {
    return smoothstep(0.0, 1.0, (value - start) / (end - start));
}

// How much of this pixel is inside.
float fill(float field) {
    return clamp(0.5 - field / max(fwidth(field), 1e-7), 0.0, 1.0);
}

// How much of it is inside both of two facing edges. A band thinner than a pixel fades, and does not flicker.
float between(float first, float second) {
    return max(fill(first) + fill(second) - 1.0, 0.0);
}

// The same for a true distance, given the size of a pixel.
float inside(float gap, float pixel) {
    return clamp(0.5 - gap / pixel, 0.0, 1.0);
}

// 1 at the middle, easing to 0 at about twice the radii.
float glow(vec2 offset, vec2 radii) {
    vec2 scaled = offset / radii;
    float rest = max(1.0 - 0.25 * dot(scaled, scaled), 0.0);
    return rest * rest * rest;
}

// A soft line that tapers at both ends, bowed to its left by `bow`.
float crease(vec2 point, vec2 start, vec2 end, float bow, float width) {
    vec2 axis = end - start;
    vec2 offset = point - start;
    float along = clamp(dot(offset, axis) / dot(axis, axis), 0.0, 1.0);
    float belly = 4.0 * along * (1.0 - along);
    float aside = dot(offset, normalize(vec2(-axis.y, axis.x))) - bow * belly;
    return belly * smoothstep(0.0, 1.0, 1.0 - abs(aside) / width);
}

// Fine uneven lines across a coordinate in metres, -1 to 1. They fade before they can shimmer.
float strands(float across) {
    float fine = clamp(1.3 - fwidth(across) * 700.0, 0.0, 1.0);
    float coarse = clamp(1.3 - fwidth(across) * 220.0, 0.0, 1.0);
    float slow = sin(across * 310.0);
    return 0.55 * coarse * slow + 0.45 * fine * sin(across * 1130.0 + 2.0 * slow);
}
