"""Conversations as people save them: plain text, subtitles and spreadsheets.

docs/guides/transcripts.md has the forms.
"""
