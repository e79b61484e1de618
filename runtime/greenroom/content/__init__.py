"""Schemas, events, file loading and error messages."""
