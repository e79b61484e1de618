"""Generated characters and sets as plain mesh arrays, and the GLSL that shades them."""
