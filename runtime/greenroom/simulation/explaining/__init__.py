"""Reading a simulation without changing it: state messages, traces, and reviews of a scene in plain words."""
