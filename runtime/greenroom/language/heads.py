"""What the encoder is asked about a line: each head's name, and its answers."""

from itertools import accumulate
from typing import get_args

from greenroom.language.emotions import KIND_OF, KINDS
from greenroom.language.readings import Act, Purpose

EMOTIONS = tuple(KIND_OF)
ACTS: tuple[Act, ...] = get_args(Act)
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)
AIMED_PURPOSES = ("attack", "banter", "defend", "comfort", "report")  # Each is about someone.

HEADS: dict[str, tuple[str, ...]] = {
    "feeling": EMOTIONS,
    "strength": ("faint", "plain", "strong"),
    "act": ACTS,
    "purpose": PURPOSES,
    "hearer": ("named", "unnamed", "everyone"),
    "about": ("hearer", "another", "outsider"),
    "ascribed": EMOTIONS,  # Neutral if it ascribes no feeling.
    "ascribed_to": ("hearer", "another"),
    # Each data set's labellers had their own habits, so each has its own head.
    "source": ("ours", "goemotions", "xed", "brighter"),
    "goemotions": KINDS,
    "xed": KINDS,
    "brighter": KINDS,
}
ROLES = ("to", "about", "ascribed_to")  # What is asked of each name in the line.


def _columns() -> dict[str, slice]:
    ends = accumulate(map(len, HEADS.values()))
    return {name: slice(end - len(HEADS[name]), end) for name, end in zip(HEADS, ends, strict=True)}


COLUMNS = _columns()
