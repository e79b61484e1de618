"""From the target of an event to a point on the stage."""

from greenroom.content.scenes.places import CAMERA, CAMERA_AT, Target
from greenroom.simulation.movement.errands import Errands

_LOOKED_AT_HEIGHT = 0.9  # of a place that has only x and z


def character_named(errands: Errands, target: Target) -> int | None:
    return errands.model.index.get(target) if isinstance(target, str) else None


def point_of(errands: Errands, target: Target) -> tuple[float, float, float]:
    """x, y and z in metres. For a character, it is their head."""
    if (other := character_named(errands, target)) is not None:
        x, z, _ = errands.motion.footwork.root[other].tolist()
        return x, float(errands.model.motion.members.head_height[other]), z
    if isinstance(target, str):
        target = CAMERA_AT if target == CAMERA else errands.model.scene.named_places()[target].at
    return target[0], target[1] if len(target) == 3 else _LOOKED_AT_HEIGHT, target[-1]


def floor_place_of(errands: Errands, target: Target) -> complex:
    x, _, z = point_of(errands, target)
    return complex(x, z)
