"""Gestures whose phases are given their times as they are played, as animations/gestures.toml describes them."""

from functools import cache
from typing import Literal, TypeAlias

from greenroom.base.errors import unknown
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema, Signed, Unit
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.clips import Part
from greenroom.content.animation.hands import Hand
from greenroom.content.psychology.vocabulary import spelling

PhaseTimes: TypeAlias = tuple[float, float, float, float, float, float, float]
START, READY, STROKE_START, STROKE, STROKE_END, RELAX, END = range(7)


class GesturePose(Schema):
    """One moment of a gesture. What it leaves out stays as it was. All but the hand is added to the body's acting."""

    hand: Hand | None = None
    head: tuple[float, float, float] | None = None
    waist: tuple[float, float, float] | None = None
    chest: tuple[float, float, float] | None = None
    shoulders: tuple[float, float] | None = None
    brows: Signed | None = None  # Below 0 is a frown.
    lids: Unit | None = None


class GestureShape(Schema):
    """A gesture's poses, and its usual timing."""

    parts: tuple[Part, ...]
    times: PhaseTimes  # seconds from its start
    hands: Literal["one", "both"] = "one"
    least_size: Unit = 0.35  # of the hands' movement
    aim: Literal["straight", "level"] | None = None  # how the arm turns to a target
    with_prop: bool = False  # Whether a hand that holds something may make it.
    ready: GesturePose
    stroke: GesturePose
    rebound: GesturePose = GesturePose()  # Repetitions go between this and the stroke.
    hold: GesturePose = GesturePose()

    @property
    def poses(self) -> tuple[GesturePose, ...]:
        return self.ready, self.stroke, self.rebound, self.hold


class _GesturesFile(Schema):
    format: Format = 1
    smallest: Hand
    gestures: dict[str, GestureShape]


@cache
def _file() -> _GesturesFile:
    return load_toml(ANIMATIONS / "gestures.toml", _GesturesFile)


def gesture_shapes() -> dict[str, GestureShape]:
    return _file().gestures


def smallest_hand() -> Hand:
    return _file().smallest


def gesture_name(name: str) -> str:
    if spelling(name) not in gesture_shapes():
        raise unknown("gesture", name, gesture_shapes())
    return spelling(name)


def usual_times(name: str, repetitions: int = 1) -> PhaseTimes:
    """The seconds from its start to each phase. `stroke` is the first stroke, and the rest come before `stroke_end`."""
    start, ready, stroke_start, stroke, stroke_end, relax, end = gesture_shapes()[name].times
    longer = 2 * (repetitions - 1) * (stroke_end - stroke)
    return start, ready, stroke_start, stroke, stroke_end + longer, relax + longer, end + longer
