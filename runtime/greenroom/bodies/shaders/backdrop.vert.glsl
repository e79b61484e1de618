// A picture that fills the screen, behind everything else.
in vec2 corner;  // 0 to 1 across the screen
out vec2 texel;

void main() {
    texel = corner;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.999999, 1.0);
}
