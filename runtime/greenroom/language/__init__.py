"""Reading the emotion in a line of chat, and choosing what the AI actor says in reply."""
