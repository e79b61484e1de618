"""Finding the one rig in any skeleton, whatever its names, units, axes and rest pose."""
