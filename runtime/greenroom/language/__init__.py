"""What a line of chat says about its speaker, and what to say back."""
