"""Timed gestures as plain JSON data, and back."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from greenroom.base.schema import Number, Unit
from greenroom.content.animation.gestures import gesture_shapes
from greenroom.motion.clips.timed_gestures import Gesturing, playable
from greenroom.simulation.gestures.selection import Stroke
from greenroom.simulation.gestures.word_gestures import Speaker, WordGestures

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
    bool,
    Unit,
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


def dump_plans(plans: WordGestures) -> dict[str, Any]:
    speakers = {
        name: [each.began, each.due, each.text, each.ends, list(map(list, each.strokes))]
        for name, each in plans.speakers.items()
    }
    return {"speakers": speakers, "heard": list(plans.heard)}


def load_plans(data: dict[str, Any] | None) -> WordGestures:
    plans = WordGestures(heard=dict.fromkeys(map(str, data["heard"]))) if data else WordGestures()
    for name, (began, due, text, ends, strokes) in data["speakers"].items() if data else ():
        known = [
            Stroke(kind, abs(int(word)), float(spoken), float(time))
            for kind, word, spoken, time in strokes
            if kind in gesture_shapes()
        ]
        plans.speakers[name] = Speaker(int(began), int(due), str(text), int(ends), known)
    return plans


def _checked(gesture: Gesturing) -> Gesturing:
    times, _ = playable(gesture.name, gesture.times, gesture.repetitions, gesture.start)
    is_kept = all(abs(one - other) < _ROUNDING for one, other in zip(times, gesture.times, strict=True))
    return gesture if is_kept else gesture._replace(times=times)
