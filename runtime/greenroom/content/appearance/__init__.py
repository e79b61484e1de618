"""How a character looks and sounds: generated looks, the wardrobe, imported avatars and voices."""
