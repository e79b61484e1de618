"""Authored and imported clips, compiled to arrays that can be sampled at any time."""
