"""Drawing the cast in the scene graph of another program, whose window, camera and settings are its own."""
