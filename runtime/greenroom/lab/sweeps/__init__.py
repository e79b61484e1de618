"""Crossing scene settings with seeds. docs/sweeps.md describes it."""
