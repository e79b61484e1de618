"""Secondary motion: the last pass, which swings the joints that follow the rig's 55, as in hair and skirts."""
