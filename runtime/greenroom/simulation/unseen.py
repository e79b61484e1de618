"""Where the unseen members of a cast are. They are at the camera, unless they have been given a position."""

from greenroom.base.arrays import Floats
from greenroom.content.scenes.places import CAMERA_AT
from greenroom.motion.planning.goals import Goals
from greenroom.simulation.model import Model

CAMERA_PLACE = [CAMERA_AT[0], CAMERA_AT[2]]

_TALKING_DISTANCE = 1.2  # metres


def at_camera(model: Model, goals: Goals) -> list[int]:
    return [who for who in model.unseen if goals.place[who, :2].tolist() == CAMERA_PLACE]


def as_perceived(model: Model, goals: Goals, places: Floats) -> Floats:
    """`places` (n, 3), with those at the camera brought just in front of the cast, as near as a screen makes them."""
    if not (model.unseen and model.on_stage):
        return places
    cast, moved = places[model.on_stage].tolist(), places.copy()
    for who in at_camera(model, goals):
        moved[who, :2] = sum(x for x, _, _ in cast) / len(cast), max(z for _, z, _ in cast) + _TALKING_DISTANCE
    return moved
