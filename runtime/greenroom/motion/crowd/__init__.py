"""Motion for a crowd: baked clips over planted feet. Arrays are float32, with the people on the last axis."""
