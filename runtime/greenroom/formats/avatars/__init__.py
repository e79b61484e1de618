"""Converting a VRM or glTF character to the one rig and the avatar shaders."""
