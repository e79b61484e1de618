// A paved square with a kerb, in a lawn that fades into the sky. With PLAN, the map of people too far to draw.
uniform vec2 area;
in vec2 place;
out vec4 pixel_colour;
#ifdef PLAN
uniform sampler2D plan;

void main() {
    pixel_colour = texture(plan, place / area + 0.5);
}
#else
uniform vec3 horizon;

// How much of this pixel a grid's lines cover. They fade before they can shimmer.
float lines(float spacing, float width, vec2 pixel) {
    vec2 gap = (0.5 - abs(fract(place / spacing) - 0.5)) * spacing;
    vec2 cover = clamp((0.5 * max(vec2(width), pixel) - gap) / pixel + 0.5, 0.0, 1.0) * min(width / pixel, 1.0);
    cover *= clamp(2.0 - 6.0 * pixel / spacing, 0.0, 1.0);
    return max(cover.x, cover.y);
}

void main() {
    vec2 pixel = fwidth(place) + 1e-5;
    float blur = max(pixel.x, pixel.y);
    vec2 slab = floor(place);
    float tone = fract(dot(slab, vec2(0.7549, 0.5698)) + 0.37 * slab.x * slab.y) - 0.5;
    vec3 paving = vec3(0.885, 0.865, 0.83) * (1.0 + 0.035 * tone * clamp(1.5 - 4.0 * blur, 0.0, 1.0));
    paving *= 1.0 - 0.11 * lines(1.0, 0.025, pixel) - 0.045 * lines(8.0, 0.24, pixel);
    vec2 beyond = abs(place) - 0.5 * area - 0.5;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
    vec3 colour = mix(paving, vec3(0.76, 0.745, 0.72), clamp((outside - 0.1) / blur + 0.5, 0.0, 1.0));
    colour = mix(colour, vec3(0.67, 0.77, 0.6), clamp((outside - 0.45) / blur + 0.5, 0.0, 1.0));
    float haze = clamp(outside / (45.0 + max(area.x, area.y)), 0.0, 1.0);
    pixel_colour = vec4(mix(colour, horizon, haze * (2.0 - haze)), 1.0);
}
#endif
