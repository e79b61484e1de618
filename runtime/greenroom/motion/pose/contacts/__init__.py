"""Posing hands that touch someone or hold something. It is plain Python, and runs only for those who do."""
