"""Making a scene and a script from a bare transcript, by guessing its cast, set and relationships.

`drafts` is the one way in: `greenroom draft` writes what it gives, and every other command plays that from memory.
"""
