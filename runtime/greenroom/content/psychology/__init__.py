"""What is authored about feeling: the emotions, personalities, relationships, contagion and masks."""
