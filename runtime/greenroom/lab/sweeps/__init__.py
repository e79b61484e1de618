"""Sweeps, which run a scene under every combination of settings and seeds. docs/guides/sweeps.md describes them."""
