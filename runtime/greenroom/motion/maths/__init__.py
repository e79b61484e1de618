"""The arithmetic of compiled code: one number, vector or rotation at a time."""
