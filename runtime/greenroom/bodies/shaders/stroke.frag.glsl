uniform vec4 colour;
in vec2 across;
out vec4 fragment;

void main() {
    fragment = vec4(colour.rgb, colour.a * clamp(across.y - abs(across.x) + 0.5, 0.0, 1.0));
}
