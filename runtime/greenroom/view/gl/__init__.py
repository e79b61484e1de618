"""The OpenGL surface, and arrays and shaders as Panda3D objects."""
