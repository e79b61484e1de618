// A tapering quadratic curve in pixels: a bubble's tail, an arrow's shaft or its head.
#include "screen.glsl"
uniform vec4 ends;  // the start and the end
uniform vec4 bend;  // the control point, then the half widths at the start and the end
in vec2 corner;     // 0 to 1 along the curve, and -1 or 1 across it
out vec2 across;    // pixels from the middle, and the half width

void main() {
    vec2 near = mix(ends.xy, bend.xy, corner.x);
    vec2 far = mix(bend.xy, ends.zw, corner.x);
    vec2 tangent = normalize(far - near + 1e-4);
    float half_width = mix(bend.z, bend.w, corner.x);
    across = vec2(corner.y * (half_width + 1.0), half_width);
    gl_Position = on_screen(mix(near, far, corner.x) + vec2(-tangent.y, tangent.x) * across.x);
}
