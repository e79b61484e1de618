"""A BML block as plain data, and the standard's warnings."""

from dataclasses import dataclass, field
from typing import Literal

from greenroom.base.errors import GreenroomError

NAMESPACE = "http://www.bml-initiative.org/bml/bml-1.0"

WarningType = Literal[
    "PARSING_FAILURE",
    "NO_SUCH_TARGET",
    "IMPOSSIBLE_TO_SCHEDULE",
    "BEHAVIOR_TYPE_NOT_SUPPORTED",
    "CUSTOM_BEHAVIOUR_NOT_SUPPORTED",
    "CUSTOM_ATTRIBUTE_NOT_SUPPORTED",
    "CANNOT_CREATE_BEHAVIOR",
]
Composition = Literal["MERGE", "APPEND", "REPLACE"]
ConstraintKind = Literal["synchronize", "before", "after"]

STROKED = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")
HELD = ("start", "ready", "relax", "end")
PLAIN = ("start", "end")
_FACIAL = ("start", "attackPeak", "relax", "end")
# Each kind of behaviour, and its sync points. A speech has its own between these two.
SYNC_POINTS = {
    "speech": PLAIN,
    "gesture": STROKED,
    "pointing": STROKED,
    "head": STROKED,
    "headDirectionShift": PLAIN,
    "gaze": HELD,
    "gazeShift": PLAIN,
    "faceLexeme": _FACIAL,
    "faceFacs": _FACIAL,
    "face": _FACIAL,
    "faceShift": PLAIN,
    "posture": HELD,
    "postureShift": PLAIN,
    "locomotion": PLAIN,
    "wait": PLAIN,
}


class BmlError(GreenroomError):
    """A part of a block cannot be played."""

    def __init__(self, kind: WarningType, reason: str) -> None:
        self.kind, self.reason = kind, reason
        super().__init__(f"{kind}: {reason}")


@dataclass(frozen=True, slots=True)
class BmlWarning:
    """What was wrong with a block, or with one of its parts."""

    id: str  # the block's, or "block:part"
    kind: WarningType
    reason: str

    def __str__(self) -> str:
        return f"{self.kind}{f' in {self.id}' if self.id else ''}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Reference:
    """A time as a block writes it. Each of its readings is a path of ids, and the seconds to add."""

    text: str
    readings: tuple[tuple[tuple[str, ...], float], ...]  # An id may hold a minus sign, so "a:b-1" has two.


@dataclass(slots=True)
class Behaviour:
    """One behaviour element. One that has failed keeps its times, so that others can still be timed by it."""

    id: str
    kind: str
    is_required: bool
    attributes: dict[str, str] = field(default_factory=dict)
    children: list[tuple[str, dict[str, str]]] = field(default_factory=list)  # lexemes, stances and poses
    times: dict[str, Reference] = field(default_factory=dict)  # by sync point
    words: list[str] = field(default_factory=list)
    marks: dict[str, int] = field(default_factory=dict)  # A speech's sync points, with the number of words before each.
    pauses: dict[int, float] = field(default_factory=dict)  # seconds, by the number of words before each
    has_failed: bool = False


@dataclass(frozen=True, slots=True)
class Constraint:
    """Each of `others` is at the time of `anchor`, or before it, or after it."""

    id: str
    kind: ConstraintKind
    anchor: Reference
    others: tuple[Reference, ...]
    is_required: bool


@dataclass(slots=True)
class Block:
    """One `<bml>` element."""

    id: str
    character: str | None = None
    composition: Composition = "MERGE"
    behaviours: dict[str, Behaviour] = field(default_factory=dict)
    constraints: list[Constraint] = field(default_factory=list)
    warnings: list[BmlWarning] = field(default_factory=list)
    has_failed: bool = False

    def warn(self, part: str | None, kind: WarningType, reason: str) -> None:
        self.warnings.append(BmlWarning(f"{self.id}:{part}" if part else self.id, kind, reason))

    def drop(self, part: str | None, is_required: bool, error: BmlError) -> None:
        """The block fails with any part that it requires."""
        self.warn(part, error.kind, error.reason)
        if is_required and not self.has_failed:
            self.has_failed = True
            self.warn(None, error.kind, "a required part failed, so the whole block is dropped")

    def drop_behaviour(self, behaviour: Behaviour, error: BmlError) -> None:
        if not behaviour.has_failed:
            behaviour.has_failed = True
            self.drop(behaviour.id, behaviour.is_required, error)
