uniform vec2 viewport;

// From pixels, counted from the top left, to clip space.
vec4 on_screen(vec2 pixel) {
    return vec4((pixel / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
