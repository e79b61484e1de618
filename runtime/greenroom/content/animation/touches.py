"""How two characters touch, as animations/touches.toml describes it."""

from functools import cache
from typing import Literal, TypeAlias, get_args

from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.hands import Direction, Hand

# Snapshots store a touch by its number here, so a new one goes at the end.
TouchName: TypeAlias = Literal["handshake", "high_five", "hug", "comfort", "push", "give"]
TOUCHES: tuple[TouchName, ...] = get_args(TouchName)

_Three = tuple[float, float, float]


class BodyKey(Schema):
    """What a touch adds to the body at one moment, as in a clip. Whatever it leaves out stays as it was."""

    time: float
    waist: _Three | None = None
    chest: _Three | None = None
    head: _Three | None = None
    hips: _Three | None = None
    shoulders: tuple[float, float] | None = None
    lids: float | None = None


class Grip(Schema):
    """The shape that the fingers take, and when they begin to."""

    shape: str
    time: float


class Reaching(Schema):
    """One hand's part in a touch."""

    ready: Hand
    on: Literal["between", "shoulder", "chest", "upper_back", "lower_back"] | None = None  # None touches nothing.
    hands_over: bool = False  # The other hand takes its place at the face.
    fingers: Direction = "forward"
    palm: Direction = "in"
    elbow: Direction = "down"
    arc: _Three = (0, 0, 0)  # how far it swings wide on its way, in its owner's directions
    grip: Grip | None = None
    path: tuple[tuple[float, float, float, float], ...] = ((0, 0, 0, 0),)


class Role(Schema):
    """One character's part in a touch. Its times are seconds from the start of the touch."""

    begins: float = 0
    reach: float  # how long it takes to make contact
    lets_go: float
    release: float  # how long it takes to let go
    repeats_from: float | None = None  # Where its keys start again, in a touch that lasts.
    calm: float = 0.5  # the share of the trunk's own acting that it puts aside
    looks: bool = True  # at the partner
    opens: float = 0  # the share of its turn toward whoever it looks at that is left to the eyes
    head: _Three | None = None  # The head's angles against the chest, in place of its gaze.
    body: tuple[BodyKey, ...]
    lead: Reaching | None = None
    other: Reaching | None = None

    @property
    def reaches(self) -> bool:
        """Whether it puts a hand on anything."""
        return bool(self.lead and self.lead.on)


class Touch(Schema):
    """Where two characters stand for a touch, and what each does."""

    apart: float
    turned: tuple[float, float]  # by role, from the partner toward the audience
    leads: Literal["left", "right", "upstage", "nearer"]  # which hand
    needs_standing: bool = False
    taller_is_first: bool = False
    lands: float | None = None  # when it has its effect
    first: Role
    second: Role | None = None

    @property
    def roles(self) -> tuple[Role, Role]:
        return self.first, self.second or self.first


class _TouchesFile(Schema):
    format: Format = 1
    touches: dict[TouchName, Touch]


@cache
def touches() -> dict[TouchName, Touch]:
    return load_toml(ANIMATIONS / "touches.toml", _TouchesFile).touches
