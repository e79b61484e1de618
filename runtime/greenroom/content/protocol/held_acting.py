"""Faces, gazes and poses that come, are held and go at set times, and the BML block that a script holds."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from greenroom.base.schema import Degrees, Flag, Moment, Name
from greenroom.content.animation.faces import Expression
from greenroom.content.protocol.event_base import CharacterEvent
from greenroom.content.scenes.places import Target

# What turns: the eyes alone, the head whatever the eyes do, or both with more and more of the trunk.
Influence: TypeAlias = Literal["eyes", "head_alone", "head", "usual", "shoulders", "waist"]


class Held(CharacterEvent):
    """It fades in, is held, and fades out."""

    times: tuple[Moment, Moment, Moment, Moment]  # stage seconds: start, ready, relax and end
    is_shift: Flag = False  # It takes the place of the last shift of its kind, and lies under all but shifts.


class HeldFace(Held):
    """A movement of the face, over its expression."""

    type: Literal["held_face"]
    face: Expression


class HeldGaze(Held):
    """A look that wins over attention."""

    type: Literal["held_gaze"]
    target: Target | None = None  # None is straight ahead.
    influence: Influence = "usual"
    offset: tuple[Degrees, Degrees] = (0, 0)  # down, and to the character's left
    kept_turn: tuple[Degrees, Degrees, Degrees] = (0, 0, 0)  # The head's pitch and yaw, and the chest's, as it began.


class HeldPose(Held):
    """A clip that keeps its part of the body."""

    type: Literal["held_pose"]
    clip: Name


class EndHeld(CharacterEvent):
    """A character's held faces, gazes and poses fade out, shifts too."""

    type: Literal["end_held"]


class BmlBlock(CharacterEvent):
    """A block of a script. It is translated when its time comes, and never reaches the simulation."""

    type: Literal["bml"]
    xml: Annotated[str, Field(strict=True)]


HeldEvent: TypeAlias = HeldFace | HeldGaze | HeldPose
