"""The passes that turn a plan and a time into joint rotations and a face. `posing` runs them in order."""
