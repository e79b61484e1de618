"""Working out the shapes of a mouth, and the times of its words, from a line's own sound."""
