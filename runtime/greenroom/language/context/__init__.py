"""A line and its history as the numbers that the context network weighs."""
