"""The psychological models: whom each character attends to, what it feels and shows, and how emotion spreads."""
