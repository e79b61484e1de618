"""Events that set a face, a body or a gaze exactly, for experiments. They change what is seen, and no feeling."""

import math
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from greenroom.base.schema import FieldError, Flag, Moment, Name, Number, Text, Unit, at_field
from greenroom.content.animation.action_units import Action, Side, actions_in
from greenroom.content.animation.faces import EYE_PITCH_DEGREES, EYE_YAW_DEGREES
from greenroom.content.protocol.event_base import CharacterEvent
from greenroom.content.psychology.vocabulary import NEUTRAL

_ROUNDING = 1e-6  # degrees


def _as_code(given: object, check: ValidatorFunctionWrapHandler) -> object:
    terms = given if isinstance(given, list | tuple) else [given]
    if not all(type(each) is str or (type(each) is int and 0 <= each < 1000) for each in terms):
        raise ValueError('should be the numbers of action units, such as 12, [6, 12] or "6+L12"')
    return check("+".join(map(str, terms)))


class Exact(CharacterEvent):
    """After its delay it rises, is held, and falls. Each of these is a number of seconds."""

    delay: Moment = 0.0
    onset: Moment = 0.3
    apex: Moment | None = None  # None holds it until it is cancelled.
    offset: Moment = 0.3


class ShowUnits(Exact):
    """A character's face makes some action units of the Facial Action Coding System."""

    type: Literal["action_units"]
    units: Annotated[Text | int | tuple[Text | int, ...], WrapValidator(_as_code)]
    side: Side = "both"
    intensity: Unit = 1.0
    blinks: Flag = False
    over_emotion: Flag = False

    def actions(self) -> list[Action]:
        actions = actions_in(str(self.units), self.side)
        return [each._replace(intensity=each.intensity * self.intensity) for each in actions]

    @model_validator(mode="after")
    def _can_be_shown(self) -> Self:
        at_field(("units",), self.actions)
        return self


class Express(Exact):
    """A character shows one emotion in the face and one in the body, whatever they feel."""

    type: Literal["express"]
    face: Name = NEUTRAL
    body: Name = NEUTRAL
    intensity: Unit = 0.7


class SetGaze(Exact):
    """A character's head and line of sight take set angles: degrees to their left and up, from the way they face."""

    type: Literal["gaze"]
    gaze_yaw: Annotated[Number, Field(ge=-115, le=115)] | None = None  # None is the head's.
    gaze_pitch: Annotated[Number, Field(ge=-64, le=64)] | None = None
    head_yaw: Annotated[Number, Field(ge=-80, le=80)] = 0.0
    head_pitch: Annotated[Number, Field(ge=-40, le=40)] = 0.0
    head_roll: Annotated[Number, Field(ge=-30, le=30)] = 0.0  # toward the left shoulder

    def sight(self) -> tuple[float, float]:
        """Its yaw and pitch."""
        yaw, pitch = self.gaze_yaw, self.gaze_pitch
        return self.head_yaw if yaw is None else yaw, self.head_pitch if pitch is None else pitch

    @model_validator(mode="after")
    def _within_the_eyes_reach(self) -> Self:
        yaw, pitch = self.sight()
        yaw, pitch, up, roll = map(math.radians, (yaw - self.head_yaw, pitch, self.head_pitch, self.head_roll))
        # The line of sight as the head has it: less its yaw, then its pitch, then its roll.
        x, y, z = math.cos(pitch) * math.sin(yaw), math.sin(pitch), math.cos(pitch) * math.cos(yaw)
        y, z = y * math.cos(up) - z * math.sin(up), y * math.sin(up) + z * math.cos(up)
        x, y = x * math.cos(roll) - y * math.sin(roll), x * math.sin(roll) + y * math.cos(roll)
        for field, angle, most in (
            ("gaze_yaw", math.atan2(x, z), EYE_YAW_DEGREES),
            ("gaze_pitch", math.atan2(y, math.hypot(x, z)), EYE_PITCH_DEGREES),
        ):
            if (turn := abs(math.degrees(angle))) > most + _ROUNDING:
                reason = f"needs the eyes to turn {turn:.3g} degrees in the head, and they reach {most}"
                raise FieldError((field,), f"{reason}; turn the head that way too")
        return self


ExactEvent: TypeAlias = ShowUnits | Express | SetGaze
EXACT = ("action_units", "express", "gaze")
