"""The running stage: scripts, live edits and the public API."""
