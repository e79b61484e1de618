"""What happens around each turn, in order, before any of it has a time."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from greenroom.content.transcripts.cues import Remark

Message: TypeAlias = dict[str, Any]


@dataclass(frozen=True, slots=True)
class ScriptLine:
    """A message, the line of the transcript that it comes from, and why it is there unless it is simply spoken."""

    line: int
    message: Message
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Step(ScriptLine):
    """A message that a direction gives."""

    word: int = 0  # Within a turn, how many of its words are spoken first.
    is_pause: bool = False  # It is there to take time.
    is_with_last: bool = False  # It happens together with the step before it, as when two people enter.


@dataclass(slots=True)
class Beat:
    """A turn's lines, with the steps before, during and after them."""

    lines: list[ScriptLine] = field(default_factory=list)
    before: list[Step] = field(default_factory=list)
    during: list[Step] = field(default_factory=list)
    after: list[Step] = field(default_factory=list)


@dataclass(slots=True)
class DirectedSection:
    """One scene, from its first picture to its last."""

    opening: list[str]  # who is there as it begins
    arranging: list[Step] = field(default_factory=list)  # How they are found: seated, or holding something.
    beats: list[Beat] = field(default_factory=list)
    not_acted: list[Remark] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not self.arranging and not any(each.lines or each.before or each.after for each in self.beats)
