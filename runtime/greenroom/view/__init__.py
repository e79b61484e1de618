"""The Panda3D window, offscreen frames and video."""
