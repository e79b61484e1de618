"""What one character has learned: its goals, relationships and memories.

These vary in size and seldom change, so they are plain data and not arrays.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from greenroom.base.schema import Unit
from greenroom.mind.mimetic.pad import ORIGIN, Point, clip

# A snapshot is checked against these types.
_Axis: TypeAlias = Annotated[float, Field(ge=-1.001, le=1.001)]
_Stored: TypeAlias = tuple[_Axis, _Axis, _Axis]
LIKED = 0.4  # The pleasure of a relationship whose liking is 1: that of the emotions liking and gratitude.


@dataclass(slots=True)
class Progress:
    """How one goal stands for a character."""

    likelihood: Unit
    completion: Unit
    authored: tuple[float, float]  # Those two as the scene gives them, so that an edit of either can be told.
    shift: float = 0.0  # of its desirability, by events
    status: Literal["open", "happened", "ruled_out"] = "open"


@dataclass(slots=True)
class Bond:
    """A relationship with a character or an object."""

    name: str
    pad: _Stored = ORIGIN
    familiarity: Annotated[float, Field(ge=0)] = 0.0  # minutes together
    authored: tuple[float, float] = (0.0, 0.0)  # The liking and familiarity that it began with.
    last_near: int | None = None  # tick
    last_named: int | None = None  # tick, in an event

    @property
    def liking(self) -> float:
        return clip(self.pad[0] / LIKED)


@dataclass(slots=True)
class Meaning:
    """What an event does to one character, apart from its goals."""

    gain: float = 0.0
    prospect: float = 0.0
    praise: float = 0.0

    @property
    def worth(self) -> float:
        """What is only promised or threatened counts half."""
        return self.gain + self.prospect / 2


@dataclass(slots=True)
class Memory:
    """An event that a character remembers, with what it felt then and what it learned."""

    event: str
    cause: str | None
    tick: int
    emotion: str  # evoked
    pad: _Stored  # All that was felt then, condensed.
    strength: Annotated[float, Field(gt=0)]
    half_life: Annotated[float, Field(gt=0)]  # seconds
    lesson: Meaning | None  # None where it only looked on, or had to guess: guesses are no evidence.
    effects: dict[str, float]  # on goals


@dataclass(slots=True)
class Recollection:
    """The part of a memory that is kept to explain a feeling which drew on it."""

    event: str
    cause: str | None
    tick: int
    emotion: str


@dataclass(slots=True)
class Feeling:
    """One emotion of an appraisal, and its reason."""

    emotion: str
    intensity: float
    event: str | None = None
    cause: str | None = None
    about: str | None = None  # Whose fortune it is, or who or what is near.
    goal: str | None = None
    memory: Recollection | None = None
    guessed: bool = False  # The event's effects were estimated from that memory and those like it.


@dataclass(slots=True)
class Psyche:
    """Everything that one character with a personality has learned, and its latest appraisal."""

    goals: dict[str, Progress] = field(default_factory=dict)
    bonds: dict[str, Bond] = field(default_factory=dict)  # by folded name
    memories: list[Memory] = field(default_factory=list)
    feelings: list[Feeling] = field(default_factory=list)  # Of the latest appraisal that showed, strongest first.
    felt_at: int = 0  # its tick
    condensed: Point = ORIGIN  # its emotions as one


@dataclass(frozen=True, slots=True)
class Outlook:
    """A character's traits, mood and present emotion, which colour how it appraises an event."""

    name: str
    traits: dict[str, float]
    mood: Point
    emotion: Point  # The present one's, times its intensity.
