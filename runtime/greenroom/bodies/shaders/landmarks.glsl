// Joints that cast shadows, in world space. In each pair the left comes first.
uniform vec4 landmarks[LANDMARKS];
#define ELBOW(side) landmarks[side].xyz
#define KNUCKLE(side) landmarks[2 + side].xyz
#define ANKLE(side) landmarks[4 + side].xyz
#define TOES(side) landmarks[6 + side].xyz
#define HIPS landmarks[8].xyz

// From a point to the nearest place on a line between two others.
vec3 to_segment(vec3 point, vec3 start, vec3 end) {
    vec3 axis = end - start;
    return start + axis * clamp(dot(point - start, axis) / max(dot(axis, axis), 1e-8), 0.0, 1.0) - point;
}
