"""A room's stage: the scenes that a scenario gives, the running stage, and its copy on a projector."""
