"""Generated characters: a look goes in, and skinned meshes come out as plain arrays."""
