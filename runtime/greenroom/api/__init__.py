"""The public `Stage`. It lies above `view`, which it asks for pictures."""
