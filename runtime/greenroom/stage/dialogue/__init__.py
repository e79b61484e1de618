"""Where language meets the stage: reading each line, and the AI actors' answers."""
