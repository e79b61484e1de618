"""Performances in other programs' formats."""
