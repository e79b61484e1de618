"""EmotionML 1.0, the W3C's markup for emotion, read into events and written from state messages."""
