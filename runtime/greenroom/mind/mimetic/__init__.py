"""The Mimetic Emotion System (Stertz 2017, chapter 4). docs/personality.md gives the reason for each decision."""
