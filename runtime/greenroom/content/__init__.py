"""What users write, as checked and frozen data: scenes, characters, clips, events and transcripts."""
