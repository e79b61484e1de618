"""What is read from a line of a conversation. `language.reader` makes these, and snapshots store them."""

from dataclasses import dataclass, field
from typing import Literal

Politeness = Literal["rude", "neutral", "polite"]
Act = Literal["insult", "threat", "encouragement", "affection", "command", "question", "statement"]
# Why a line is said. A protest answers back to an attacker, however rudely, and a report tells on someone.
Purpose = Literal[
    "none", "attack", "banter", "protest", "defend", "comfort", "apologise", "report", "ask_help", "distress"
]


@dataclass(frozen=True, slots=True)
class Affect:
    """The emotion that was detected in a line, and what the line does to its hearer."""

    emotion: str  # a label of the built-in vocabulary, or "neutral"
    intensity: float  # 0..1, and 0 when neutral
    confidence: float  # 0..1, roughly the chance that the emotion's family is right
    valence: float  # -1..1
    politeness: Politeness
    act: Act
    why: tuple[str, ...]  # the cues that decided it


@dataclass(frozen=True, slots=True)
class Reading:
    """All that is known of one line, given those before it. Each confidence is roughly a chance of being right."""

    speaker: str
    text: str
    affect: Affect
    to: str | None = None  # None if it is for everyone, or nobody.
    to_confidence: float = 0.0
    is_named: bool = False  # The line calls on `to` by a name or title, or its sender said whom it is for.
    purpose: Purpose = "none"
    purpose_confidence: float = 0.0
    about: str | None = None  # Who is attacked, teased, defended, comforted or told on, if they are in the cast.
    about_confidence: float = 0.0
    others: dict[str, str] = field(default_factory=dict, hash=False)  # The feelings that it ascribes, by name.
