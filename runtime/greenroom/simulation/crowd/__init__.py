"""A crowd: who is in it, what they feel and how they walk."""
