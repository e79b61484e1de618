"""The compiled scene, its state, the fixed tick and snapshots."""
