"""A small reader for each way of laying out a conversation. `choosing` picks one for the whole file."""
