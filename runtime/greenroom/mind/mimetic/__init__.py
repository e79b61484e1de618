"""The Mimetic Emotion System (Stertz 2017, chapter 4). docs/models/appraisal.md gives the reason for each decision."""
