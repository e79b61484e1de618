// Each stroke is lit as if it were round. A head has a hairline and two eyes.
#include "lighting.glsl"
in vec3 bulge;
in vec3 to_camera;
in float past_seam;
flat in vec3 first_colour;
flat in vec3 second_colour;
flat in vec4 facing;
flat in vec3 crown;
out vec4 pixel_colour;

void main() {
    vec3 normal = normalize(bulge + to_camera * sqrt(max(1.0 - dot(bulge, bulge), 0.04)));
    float second = step(0.0, past_seam);
    float eyes = 0.0;
    if (facing.w > 0.0) {
        vec3 ahead = normalize(facing.xyz);
        vec3 spot = vec3(abs(dot(normal, cross(crown, ahead))), dot(normal, crown), dot(normal, ahead));
        second = smoothstep(-0.08, 0.08, spot.y - mix(-facing.w, 0.42, smoothstep(facing.w - 0.75, facing.w - 0.05, spot.z)));
        eyes = smoothstep(0.22, 0.1, length(spot.xy - vec2(0.36, -0.05))) * step(0.0, spot.z);
    }
    vec3 colour = mix(first_colour, second_colour, second) * (1.0 - 0.8 * eyes);
    pixel_colour = vec4(to_display(colour * diffuse_light(normal, 0.88, 0.0)), 1.0);
}
