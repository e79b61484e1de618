// Lights the strokes that a kernel has painted, as crowd_stick_figure.frag.glsl would, and gives them their depth.
#include "lighting.glsl"
uniform sampler2D paint;     // the dye, and how far the surface faces up and to the right, in four bits each
uniform sampler2D nearness;  // 1 over the metres ahead of the camera, or 0 for nothing
uniform vec4 box;
uniform vec3 camera_right;
uniform vec3 camera_up;
uniform vec2 depth_line;  // the depth buffer's value at no nearness, and its change for each unit of nearness
out vec4 pixel_colour;

const int SLOPE_STEPS = 15;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy - box.xy);
    float near = texelFetch(nearness, pixel, 0).r;
    if (near == 0.0) discard;
    vec4 painted = texelFetch(paint, pixel, 0);
    int bits = int(painted.a * 255.0 + 0.5);
    vec2 slope = vec2(bits & 15, bits >> 4) * (2.0 / float(SLOPE_STEPS)) - 1.0;
    vec3 normal = slope.x * camera_right + slope.y * camera_up;
    normal += cross(camera_right, camera_up) * sqrt(max(1.0 - dot(slope, slope), 0.04));
    pixel_colour = vec4(painted.rgb * to_display(diffuse_light(normal, 0.88, 0.0)), 1.0);
    gl_FragDepth = depth_line.x + depth_line.y * near;
}
