"""The public `Stage` and `render`. They lie above `view`, which they ask for pictures."""
