"""Stage time: whole nanoseconds, and a fixed tick."""

import math

TICKS_PER_SECOND = 10
TICK = 1 / TICKS_PER_SECOND
DAY_SECONDS = 24 * 60 * 60
NANOSECONDS = 1_000_000_000
TICK_NANOSECONDS = NANOSECONDS // TICKS_PER_SECOND
EARLY_NANOSECONDS = 1000  # A tick this close is due, so 24 steps of 1/24 s run ten ticks.
CHARACTERS_PER_SECOND, READING_SECONDS, SHORTEST_LINE_SECONDS = 15, 0.6, 1.2


def ticks_in(seconds: float) -> int:
    """The number of ticks that cover a time."""
    return math.ceil((seconds - EARLY_NANOSECONDS / NANOSECONDS) * TICKS_PER_SECOND)


def speaking_seconds(text: str) -> float:
    """Long enough to say a line, and to read it in a bubble."""
    return max(SHORTEST_LINE_SECONDS, READING_SECONDS + len(text) / CHARACTERS_PER_SECOND)
