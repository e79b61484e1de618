"""The experiments that the two games were made for."""
