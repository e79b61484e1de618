"""Acting whose every phase has a set time, as BML and the gestures from words ask for."""

from typing import Annotated, Literal

from pydantic import Field

from greenroom.base.schema import Moment, Name, Unit
from greenroom.content.protocol.event_base import CharacterEvent
from greenroom.content.scenes.places import Target

PHASES = ("start", "ready", "stroke_start", "stroke", "stroke_end", "relax", "end")


class TimedGesture(CharacterEvent):
    """A movement of the hands or head, laid over whatever else the character is doing."""

    type: Literal["timed_gesture"]
    gesture: Name
    times: tuple[Moment, Moment, Moment, Moment, Moment, Moment, Moment]  # in stage seconds, of each of the PHASES
    amount: Unit = 0.5
    hands: Literal["left", "right", "both"] | None = None  # None leaves it to the gesture.
    target: Target | None = None
    repetitions: Annotated[int, Field(strict=True, ge=1, le=100)] = 1


class EndGestures(CharacterEvent):
    """A character's timed gestures ease out, and those that have yet to start are dropped."""

    type: Literal["end_gestures"]
