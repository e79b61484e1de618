"""Conversations as people save them: chats, meetings, subtitles, spreadsheets, screenplays and plays.

`containers` gets the text out of a file, `layouts` reads that into a `Transcript`, and `reading` joins the two.
docs/guides/transcripts.md has the forms.
"""
