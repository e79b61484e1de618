"""A character in a video call, whose sound is played by another program at times that it chooses."""
