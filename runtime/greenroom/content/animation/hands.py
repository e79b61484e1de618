"""How a clip says where a hand goes: a named place on or near the body, directions in words, and a shape."""

from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from greenroom.base.errors import unknown
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Name, Number, Schema
from greenroom.base.toml_files import load_toml

# For the left hand. The right is its mirror image, so "out" is always away from the body's midline.
_DIRECTIONS = {
    "out": (1, 0, 0),
    "in": (-1, 0, 0),
    "up": (0, 1, 0),
    "down": (0, -1, 0),
    "forward": (0, 0, 1),
    "back": (0, 0, -1),
}


def direction(words: str) -> tuple[int, ...]:
    """The sum of the words' directions, so "up up forward" is steeper than "up forward"."""
    for word in words.split():
        if word not in _DIRECTIONS:
            raise unknown("direction", word, _DIRECTIONS)
    return tuple(sum(_DIRECTIONS[word][axis] for word in words.split()) for axis in range(3))


def _some_direction(words: str) -> str:
    if not any(direction(words)):
        raise ValueError('points nowhere; write a direction such as "up forward"')
    return words


def _known_place(name: str) -> str:
    if name not in hand_presets().places:
        raise unknown("place", name, hand_presets().places)
    return name


def _known_shape(name: str) -> str:
    if name not in hand_presets().shapes:
        raise unknown("hand shape", name, hand_presets().shapes)
    return name


Direction = Annotated[Name, AfterValidator(_some_direction)]
_Centimetres = Annotated[Number, Field(ge=-70, le=70)]


class Hand(Schema):
    """One hand in a clip's key: where it is, which way it and its elbow point, and the shape of its fingers."""

    at: Annotated[Name, AfterValidator(_known_place)] | None = None
    offset: tuple[_Centimetres, _Centimetres, _Centimetres] | None = None
    fingers: Direction | None = None
    palm: Direction | None = None
    elbow: Direction | None = None
    shape: Annotated[Name, AfterValidator(_known_shape)] | None = None


class Place(Schema):
    """A named place for a hand, on or near the body.

    Where the middle of the palm goes, and how the hand is held there unless the clip says otherwise.
    """

    on: Literal["torso", "head", "shoulder", "other_shoulder"]
    around: float = 0  # degrees from the front toward this hand's side
    height: float = 0  # centimetres from the floor on the torso; degrees above the eyes on the head
    offset: tuple[float, float, float] = (0, 0, 0)
    follows: Literal["surface", "chest", "gravity", "focus"] = "surface"
    free: bool = False  # The hand touches nothing, so it may beat time to speech.
    fingers: Direction
    palm: Direction
    elbow: Direction
    shape: str = "relaxed"


class Shape(Schema):
    """A named shape of the hand: how far each finger curls, and how far the fingers spread."""

    curl: tuple[float, float, float, float, float]  # from the thumb; 1 is a fist
    spread: float = 0


class _HandsFile(Schema):
    format: Format = 1
    places: dict[str, Place]
    shapes: dict[str, Shape]


@cache
def hand_presets() -> _HandsFile:
    return load_toml(ANIMATIONS / "hands.toml", _HandsFile)
