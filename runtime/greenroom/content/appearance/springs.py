"""The parts of a body that swing, such as hair and skirts, and the shapes that keep them out of the rest of it.

The model is that of VRM's spring bones. Places are in the T-pose, and every length is in the body's own unit.
"""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from greenroom.base import limits
from greenroom.base.schema import Number, Schema, Unit

CARRIERS = 4  # The most joints that share one point.
NO_JOINT = -1

_Joint = Annotated[int, Field(ge=0, lt=55)]
_Collider = Annotated[int, Field(ge=0)]
_Length = Annotated[Number, Field(ge=-limits.SPRING_REACH, le=limits.SPRING_REACH)]
_Radius = Annotated[Number, Field(ge=0, le=limits.SPRING_REACH)]
_Speed = Annotated[Number, Field(ge=-limits.SPRING_FORCE, le=limits.SPRING_FORCE)]


def _whole(carriers: tuple[tuple[int, float], ...]) -> tuple[tuple[int, float], ...]:
    if abs(sum(share for _, share in carriers) - 1) > 0.001:
        raise ValueError("the shares should add up to 1")
    return carriers


class BodyPoint(Schema):
    """A place that moves with the body as a vertex of its skin would."""

    at: tuple[_Length, _Length, _Length]
    # The rig's joints that carry it, each with its share.
    on: Annotated[tuple[tuple[_Joint, Unit], ...], Field(max_length=CARRIERS), AfterValidator(_whole)]


class SpringJoint(Schema):
    """A bone that turns about its head, and whose tail is drawn back to where the body's pose puts it."""

    head: BodyPoint
    tail: BodyPoint
    parent: Annotated[int, Field(ge=NO_JOINT)] = NO_JOINT  # an earlier spring joint
    centre: _Joint | None = None  # Whatever this joint of the rig does is not felt.
    stiffness: Annotated[_Speed, Field(ge=0)]  # the speed that the tail gains toward its rest in each step
    gravity: tuple[_Speed, _Speed, _Speed] = (0, 0, 0)  # the same, in the world's axes
    drag: Unit  # the share of its speed that it loses in each step
    air: Unit = 1  # How much of the drag is against still air. The rest is against the body.
    widest: Annotated[Number, Field(ge=0, le=180)] = 180  # degrees from its rest
    # The colliders that it meets, each with how far its tail stays from that collider's axis.
    clearances: Annotated[tuple[tuple[_Collider, _Radius], ...], Field(max_length=limits.SPRING_COLLIDERS)] = ()
    # Whether its tail keeps to the side of each collider on which the body's pose puts it. If not, hair can lodge
    # before or behind a shoulder for as long as the pose lasts, and a seek could not know which.
    keeps_side: bool = False
    # Those that its tail comes no nearer to than the body's pose puts it.
    walls: Annotated[tuple[_Collider, ...], Field(max_length=limits.SPRING_COLLIDERS)] = ()


class Springs(Schema):
    """All of one body's spring joints, with parents before their children, and the axes of its colliders."""

    joints: Annotated[tuple[SpringJoint, ...], Field(max_length=limits.SPRING_JOINTS)] = ()
    # Each is the ends of a capsule, or the centre of a sphere twice.
    colliders: Annotated[tuple[tuple[BodyPoint, BodyPoint], ...], Field(max_length=limits.SPRING_COLLIDERS)] = ()

    @model_validator(mode="after")
    def _refers_to_what_is_there(self) -> Self:
        for number, joint in enumerate(self.joints):
            met = [*dict(joint.clearances), *joint.walls]
            if joint.parent >= number or max(met, default=-1) >= len(self.colliders):
                raise ValueError(f"joint {number} names a parent that is not before it, or a collider that is missing")
        return self
