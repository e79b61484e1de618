uniform vec4 skin[2 * JOINTS];  // each joint's dual quaternion: its real part, then its dual

vec3 turned(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

vec3 shift(vec4 real, vec4 dual) {
    return 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
}
