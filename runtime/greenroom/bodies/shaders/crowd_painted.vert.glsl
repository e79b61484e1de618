// The part of the screen in which a crowd's smallest people are painted.
uniform vec2 viewport;
uniform vec4 box;  // its left, bottom, width and height in pixels
in vec2 corner;    // 0 to 1 across it

void main() {
    gl_Position = vec4((box.xy + corner * box.zw) / viewport * 2.0 - 1.0, 0.0, 1.0);
}
