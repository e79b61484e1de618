"""Conversations as people save them: plain text, subtitles and spreadsheets. docs/transcripts.md has the forms."""
