"""Other makers' file formats, turned into our meshes, rig and clips, and back."""
