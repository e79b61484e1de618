"""What characters do in a conversation besides speak: eye contact, looks away, thinking, listening and nods."""
