"""The rig and the geometry of a body: joints, rotations, measurements and inverse kinematics. Nothing here has time."""
