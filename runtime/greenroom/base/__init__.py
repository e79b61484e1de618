"""Plumbing that knows nothing of characters: errors, limits, files, schemas, caches, processes, time and randomness."""
