"""A room's stage: the scenes that a scenario gives, and the events that its stored lines become."""
