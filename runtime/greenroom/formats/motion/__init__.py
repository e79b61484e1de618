"""BVH, glTF and VRMA animations, retargeted to the one rig."""
