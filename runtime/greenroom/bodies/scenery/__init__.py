"""Sets as plain mesh arrays, with their light baked into the vertices' colours."""
