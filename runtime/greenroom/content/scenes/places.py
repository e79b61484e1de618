"""Named places on a stage, the obstacles on its floor, and the targets that events point at."""

import cmath
import math
from collections.abc import Callable
from typing import Annotated, Self, TypeAlias

from pydantic import Field, ValidationError, WrapValidator, model_validator

from greenroom.base import limits
from greenroom.base.schema import Degrees, FieldError, Flag, Metres, Name, Schema

CAMERA, FLOOR = "camera", "floor"
OBSTACLE_HEIGHT, _BEFORE_SEAT = 0.5, 0.36  # metres
# The simulation knows nothing of viewers, so "camera" is where the usual one stands. Each viewer corrects for its own.
CAMERA_AT = (0.0, 1.5, 7.0)

Coordinates: TypeAlias = Annotated[tuple[Metres, ...], Field(min_length=2, max_length=3)]  # x and z, or x, y and z


def _target(value: object, check: Callable[[object], object]) -> object:
    """A union's own errors name every way in which the value is not each of its members."""
    try:
        return check(value)
    except ValidationError:
        if isinstance(value, list | tuple) and len(value) in (2, 3):
            for number, each in enumerate(value):
                if isinstance(each, bool) or not isinstance(each, int | float) or not abs(each) <= limits.METRES:
                    raise FieldError((number,), f"is a number of metres, within {limits.METRES:.0f} of 0") from None
        raise ValueError("is a name, [x, z] or [x, y, z]") from None


Target: TypeAlias = Annotated[
    Name | Coordinates, WrapValidator(_target)
]  # A name is a character's, a place's or CAMERA.
_Length = Annotated[Metres, Field(gt=0)]


class Obstacle(Schema):
    """A box on the floor, which people walk round."""

    at: tuple[Metres, Metres]
    size: tuple[_Length, _Length]

    @model_validator(mode="after")
    def _is_on_the_map(self) -> Self:
        if any(abs(at) + size / 2 > limits.MAPPED_METRES for at, size in zip(self.at, self.size, strict=True)):
            raise ValueError(f"reaches past the limit of {limits.MAPPED_METRES:.0f} metres from the middle")
        return self


class Seat(Schema):
    """Where one person's hips rest on a piece of furniture."""

    at: tuple[Metres, Metres]
    facing: Degrees = 0.0
    height: Annotated[Metres, Field(ge=0.2, le=0.7)] = 0.4
    rank: Annotated[int, Field(strict=True, ge=0, le=99)] = 0  # Someone who may sit anywhere prefers the lowest.
    at_table: Flag = False  # It is reached from behind, past one side of its chair.

    @property
    def before(self) -> complex:
        """x + iz of where someone stands to sit on it."""
        return self.offset(0.0, _BEFORE_SEAT)

    def offset(self, aside: float, ahead: float) -> complex:
        return complex(*self.at) + complex(aside, ahead) * cmath.exp(-1j * math.radians(self.facing))


class SetPlace(Schema):
    """A place that a set names, with any seats that it has."""

    at: Coordinates
    also: tuple[Name, ...] = ()  # other names for it
    seats: tuple[Seat, ...] = ()
