"""What the program that plays a call's sound tells the character. Times are seconds on that program's clock."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

SAMPLE_BYTES = 2


@dataclass(frozen=True, slots=True)
class Voice:
    """Some of the character's sound, and when it plays. That is never before the end of the one before."""

    start: float
    pcm: bytes = field(repr=False)  # 16-bit, little-endian
    rate: int
    channels: int

    @property
    def end(self) -> float:
        return self.start + len(self.pcm) / (SAMPLE_BYTES * self.channels * self.rate)


@dataclass(frozen=True, slots=True)
class Words:
    """The text of sound that is about to come. It brings its own spaces."""

    text: str
    may_be_late: bool = False  # Its sound may have come already.


@dataclass(frozen=True, slots=True)
class Finished:
    """The reply has no more sound."""


@dataclass(frozen=True, slots=True)
class Interrupted:
    """The sound that has not played yet never will."""


@dataclass(frozen=True, slots=True)
class Attending:
    """The character listens, thinks, or does neither."""

    activity: Literal["listening", "thinking"] | None


@dataclass(frozen=True, slots=True)
class Heard:
    """What the user has just said."""

    text: str


Cue: TypeAlias = Voice | Words | Finished | Interrupted | Attending | Heard
