"""Role-play for a class: its rooms, seats and lines, how they are stored, and the debrief."""
