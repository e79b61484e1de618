"""Crossing scene settings with seeds. docs/guides/sweeps.md describes it."""
