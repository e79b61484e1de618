"""Dragon Protectors (Dimas et al. 2011, section 4): a party whose emotions spread, and change how it fights."""
