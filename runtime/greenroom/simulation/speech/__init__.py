"""The lines that are being spoken: their words, their sound and their timing."""
