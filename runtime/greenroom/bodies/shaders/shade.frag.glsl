in vec2 outward;
out vec4 fragment;

void main() {
    fragment = vec4(0.09, 0.08, 0.14, 0.26 * (1.0 - smoothstep(0.4, 1.0, length(outward))));
}
