"""What viewers need to show a crowd: its frame, its outfits, its colours and its colour map."""
