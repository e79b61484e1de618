"""From chat as it is typed to plain words, with their classes."""
