"""Reading glTF 2.0, GLB and VRM files into arrays, trusting nothing in them."""
