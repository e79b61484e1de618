"""What a tick decides about movement: which clips play, where the eyes turn and when the feet step."""
