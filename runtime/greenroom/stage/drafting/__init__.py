"""Making a scene and a script from a bare transcript, by guessing its cast, set and relationships.

`drafts` is the one way in: the command `draft` writes what it gives, and every other plays that from memory.
"""
