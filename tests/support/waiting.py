"""Waiting for another thread or process."""

import time

PATIENCE = 120  # Seconds before a wait fails. It guards against a hang, and measures nothing.


def wait_for(condition, what):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value
