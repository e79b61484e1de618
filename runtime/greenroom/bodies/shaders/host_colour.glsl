// From a colour that is ready to display, to what another program's surface takes.
#ifdef HOSTED
uniform float host_is_linear;  // 0 or 1
uniform vec4 p3d_ColorScale;

vec3 for_host(vec3 shown) {
    if (host_is_linear > 0.5) shown = mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown));
    return shown * p3d_ColorScale.rgb;
}
#else
#define for_host(shown) (shown)
#endif
