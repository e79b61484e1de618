"""A running stage: its queue of events, its clocks, its recordings and frames, and the public `Stage`."""
