"""Clips: keyed movement of one body part, and the sets that they are drawn from.

docs/reference/clips.md has the format.
"""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import FieldError, Flag, Format, Number, Schema, Signed, Text, Unit
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.hands import Hand
from greenroom.content.psychology.actions import Action
from greenroom.content.psychology.vocabulary import spelling

Part = Literal["head", "torso", "arms", "legs"]
PARTS: tuple[Part, ...] = get_args(Part)

_Angle = Annotated[Number, Field(ge=-60, le=60)]
_Angles = tuple[_Angle, _Angle, _Angle]
_Centimetres = Annotated[Number, Field(ge=-40, le=40)]
_Seconds = Annotated[Number, Field(ge=0, le=limits.CLIP_SECONDS)]
_SHORTEST_GAP = 0.04

PART_KEYS: dict[Part, tuple[str, ...]] = {
    "head": ("head", "jut", "eyes", "avert", "lids"),
    "torso": ("waist", "chest", "shoulders", "left_shoulder", "right_shoulder"),
    "arms": ("both", "left", "right"),
    "legs": ("hips", "pelvis", "feet", "left_foot", "right_foot"),
}


class Key(Schema):
    """The pose of one body part at one moment of a clip.

    Whatever a key leaves out stays as it was in the key before.
    """

    time: _Seconds
    head: _Angles | None = None
    jut: _Angle | None = None
    eyes: tuple[Signed, Signed] | None = None
    avert: Unit | None = None
    lids: Unit | None = None
    waist: _Angles | None = None
    chest: _Angles | None = None
    shoulders: tuple[_Angle, _Angle] | None = None
    left_shoulder: tuple[_Angle, _Angle] | None = None
    right_shoulder: tuple[_Angle, _Angle] | None = None
    both: Hand | None = None
    left: Hand | None = None
    right: Hand | None = None
    hips: tuple[_Centimetres, _Centimetres, _Centimetres] | None = None
    pelvis: _Angles | None = None
    feet: tuple[_Angle, _Centimetres] | None = None
    left_foot: tuple[_Angle, _Centimetres] | None = None
    right_foot: tuple[_Angle, _Centimetres] | None = None


class Stance(Schema):
    """Where a clip puts each foot, against its usual place: centimetres out and forward, and degrees turned out."""

    left: tuple[_Centimetres, _Centimetres, _Angle] = (0, 0, 0)
    right: tuple[_Centimetres, _Centimetres, _Angle] = (0, 0, 0)


class Clip(Schema):
    """A clip file: the movement of one body part, as a list of timed keys."""

    format: Format = 1
    description: Text = ""
    part: Part
    seconds: _Seconds
    loop_from: _Seconds = 0
    stroke: _Seconds | None = None
    least_intensity: Unit = 0
    least_size: Unit = 0
    contact: Flag = False
    sided: Flag = False
    stance: Stance = Stance()
    keys: Annotated[tuple[Key, ...], Field(min_length=1, max_length=limits.CLIP_KEYS)]

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        times = [key.time for key in self.keys]
        if times[0] != 0:
            raise FieldError(("keys", 0, "time"), "should be 0 in the first key")
        for number, (earlier, later) in enumerate(pairwise([*times, self.seconds]), 1):
            if later - earlier < _SHORTEST_GAP - 1e-9:
                place = ("keys", number, "time") if number < len(times) else ("seconds",)
                raise FieldError(place, f"should be at least {_SHORTEST_GAP} s after the key at {earlier:g} s")
        if self.stroke is not None and self.stroke >= self.seconds:
            raise FieldError(("stroke",), f"should be before the clip ends, at {self.seconds:g} s")
        if self.loop_from not in times:
            raise FieldError(("loop_from",), "should be the time of one of the keys")
        for number, key in enumerate(self.keys):
            for name, value in key:
                if value is not None and name not in ("time", *PART_KEYS[self.part]):
                    reason = f"is not in the {self.part}; use {', '.join(PART_KEYS[self.part])}"
                    raise FieldError(("keys", number, name), reason)
        return self


class ClipSet(Schema):
    """The names of the clips from which each body part may choose."""

    head: tuple[str, ...] = ()
    torso: tuple[str, ...] = ()
    arms: tuple[str, ...] = ()
    legs: tuple[str, ...] = ()

    def of(self, part: Part) -> tuple[str, ...]:
        return tuple(getattr(self, part))


class ClipSets(Schema):
    """The file animations/sets.toml: the clips for emotions, actions, speaking, listening and mild feelings."""

    format: Format = 1
    emotions: dict[str, ClipSet]
    actions: dict[Action, ClipSet]
    actions_with_power: dict[Action, ClipSet]
    undertones: dict[str, ClipSet]
    speaking: dict[str, ClipSet]
    gesturing: dict[str, ClipSet]
    listening: dict[str, ClipSet]
    mild: ClipSet


@cache
def built_in_clips() -> dict[str, Clip]:
    files = [file for part in PARTS for file in sorted((ANIMATIONS / part).glob("*.toml"))]
    return {file.stem: load_toml(file, Clip) for file in files}


@cache
def clip_sets() -> ClipSets:
    return load_toml(ANIMATIONS / "sets.toml", ClipSets)


def clip_name(name: str, known: Iterable[str]) -> str:
    names = list(known)
    if spelling(name) not in names:
        raise unknown("clip", name, names)
    return spelling(name)
