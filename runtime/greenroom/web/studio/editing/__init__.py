"""The edits that the page may ask for, and how each changes a scene's TOML while keeping its other bytes."""
