"""Running a performance as fast as it can go, to make a trace, a video, captions or a contact sheet."""
