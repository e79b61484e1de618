"""The file formats of movement: clips, hand shapes, facial expressions and references to motion files."""
