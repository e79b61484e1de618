"""Balint and Allbeck's experiment on masked and unmasked crowds, run on the stage's own model."""
