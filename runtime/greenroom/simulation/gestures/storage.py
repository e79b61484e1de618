"""Timed gestures as plain JSON data, and back."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from greenroom.base.schema import Number, Unit
from greenroom.content.animation.gestures import gesture_shapes
from greenroom.motion.clips.timed_gestures import Gesturing, playable

# Posing checks nothing, so a damaged snapshot must be refused here.
_Stored = tuple[
    str,
    tuple[Number, Number, Number, Number, Number, Number, Number],
    Unit,
    Annotated[tuple[Literal[0, 1], ...], Field(min_length=1, max_length=2)],
    Annotated[int, Field(ge=1)],
    str | None,
    tuple[Number, Number, Number] | None,
    tuple[Number, Number],
    Number | None,
    int | None,
]
_ROUNDING = 1e-6


def dump(gestures: dict[str, list[Gesturing]]) -> dict[str, Any]:
    return {character: [list(each) for each in own] for character, own in gestures.items()}


def load(data: dict[str, Any] | None) -> dict[str, list[Gesturing]]:
    """It leaves out any gesture that this version does not have."""
    if not data:
        return {}
    stored = TypeAdapter(dict[str, list[_Stored]]).validate_python(data)
    return {
        name: [_checked(Gesturing(*each)) for each in own if each[0] in gesture_shapes()]
        for name, own in stored.items()
    }


def _checked(gesture: Gesturing) -> Gesturing:
    times, _ = playable(gesture.name, gesture.times, gesture.repetitions, gesture.start)
    is_kept = all(abs(one - other) < _ROUNDING for one, other in zip(times, gesture.times, strict=True))
    return gesture if is_kept else gesture._replace(times=times)
