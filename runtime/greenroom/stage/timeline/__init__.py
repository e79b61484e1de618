"""What is still to happen: events that wait for a time, a turn, the end of a line, a word or a sound."""
