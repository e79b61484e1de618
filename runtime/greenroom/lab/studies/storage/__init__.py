"""Keeping a study's participants and answers in SQLite. The folder `versions` holds the migrations."""
