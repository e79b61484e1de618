#include "screen.glsl"
uniform vec4 rectangle;  // left, top, width and height in pixels
in vec2 corner;
out vec2 texel;

void main() {
    texel = corner;
    gl_Position = on_screen(rectangle.xy + corner * rectangle.zw);
}
