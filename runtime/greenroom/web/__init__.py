"""The stage in a browser."""
