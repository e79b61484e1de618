"""Where the camera stands for each frame, as plain numbers that any viewer can use."""
