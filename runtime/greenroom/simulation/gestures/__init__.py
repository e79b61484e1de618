"""Timed gestures of the hands and head, and the choice of them from the words of a line."""
