"""What a line says about its speaker."""

from dataclasses import dataclass
from typing import Literal

Politeness = Literal["rude", "neutral", "polite"]
Act = Literal["insult", "threat", "encouragement", "affection", "command", "question", "statement"]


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
