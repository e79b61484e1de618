"""Attention and emotion."""
