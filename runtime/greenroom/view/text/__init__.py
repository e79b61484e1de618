"""Fonts, and laying out text in any script."""
