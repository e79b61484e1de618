"""Experiments: many runs, their tables and their plots."""
