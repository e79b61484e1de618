"""Sockets and wire formats."""
