"""What viewers need to show a crowd: its frame, its dress, its colours, its cameras and its map."""
