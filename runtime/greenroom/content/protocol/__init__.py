"""The events that drive a stage, the checks that they must pass, and scripts of them."""
