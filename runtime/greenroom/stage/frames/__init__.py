"""The `Frame`, which is all that any viewer draws, and how it is built from a simulation."""
