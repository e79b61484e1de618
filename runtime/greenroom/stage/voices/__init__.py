"""Spoken lines, through Piper. Only the worker process imports Piper."""
