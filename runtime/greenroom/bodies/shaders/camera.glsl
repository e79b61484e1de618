// The camera, in the stage's space. In another program's scene graph it is whichever one Panda3D is drawing for.
#ifdef HOSTED
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelViewMatrix;
#define view_projection p3d_ModelViewProjectionMatrix
#define camera_position hosts_camera()

// Panda3D can give the inverse matrix, but then it fails when a host scales the node to nothing.
vec3 hosts_camera() {
    mat3 axes = mat3(p3d_ModelViewMatrix);
    return -(p3d_ModelViewMatrix[3].xyz * axes) / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
}
#else
uniform mat4 view_projection;
uniform vec3 camera_position;
#endif
