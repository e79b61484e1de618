"""Where the cast goes: the floor, routes over it, events that move people, and what they do unasked."""
