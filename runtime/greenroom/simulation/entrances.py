"""Updating the scene, and the list of those who are walking off, when someone joins or leaves."""

import math
from collections.abc import Container, Mapping

import numpy as np

from greenroom.base.arrays import Complexes
from greenroom.base.schema import fold
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Join
from greenroom.content.scenes.scene import Member, Scene
from greenroom.content.scenes.sets import PASSAGE_DEPTH, Set, load_set
from greenroom.motion.maths.ramps import within
from greenroom.simulation import placement
from greenroom.simulation.model import Model
from greenroom.simulation.movement.intentions import Spot

Exits = Mapping[str, tuple[float, float, float]]
_FROM_THE_WALL, _ROOM_WITHIN = 0.6, 1.2
_OUT_OF_SIGHT = 1.4  # metres along the passage, from the middle of a doorway
_ENTERING_LANE, _LEAVING_LANE = 0.38, 0.85  # as shares of the passage's depth
_QUEUE_GAP, _QUEUE_ROOM, _LONGEST_QUEUE = 0.65, 0.55, 10  # metres, metres and people


def present(model: Model) -> tuple[Member, ...]:
    return tuple(member for member in model.scene.cast if member.name in model.index)


def way_in(model: Model, who: int, occupied: Complexes) -> Spot:
    """Where someone enters from, facing inward. At a door, they wait behind whoever has the `occupied` places."""
    spot, step = _wings(model, who, _ENTERING_LANE)
    queue = complex(*spot[:2]) + step * np.arange(_LONGEST_QUEUE)
    is_free = (np.abs(queue[:, None] - occupied) > _QUEUE_ROOM).all(1)
    first = complex(queue[is_free.argmax()])
    return first.real, first.imag, spot[2]


def _wings(model: Model, who: int, lane: float) -> tuple[Spot, complex]:
    """A place off stage, facing inward, and the step from one to the next in a queue there."""
    marks = model.motion.marks
    if who in model.unseen:
        x, z, facing = marks[who].tolist()
        return (x, z, facing), 0j
    x, z, facing = placement.off_stage_place(marks[who], marks[model.on_stage]).tolist()
    if not model.finds_routes:
        return (x, z, facing), 0j
    design = Set() if model.scene.backdrop else load_set(model.scene.set)
    room, step = design.room, complex(math.copysign(_QUEUE_GAP, x))
    if room and room.doorway is not None:
        return (room.doorway + _OUT_OF_SIGHT, room.back - lane * PASSAGE_DEPTH, -math.pi / 2), complex(_QUEUE_GAP)
    if room:
        doors = [place.at for name, place in design.places.items() if name.endswith("door")]
        door = min(doors, key=lambda at: abs(at[0] - x), default=(x, z))
        x, z = within(door[0], room.width / 2 - _FROM_THE_WALL), max(door[-1], room.back + _FROM_THE_WALL)
        step = complex(-math.copysign(_QUEUE_GAP, x))
    free = model.floor.standing_room(complex(x, z), _ROOM_WITHIN, complex(x / 2, 0.0))
    return (x, z, facing) if free is None else (free.real, free.imag, facing), step


def after_join(scene: Scene, model: Model, event: Join) -> tuple[Scene, Exits]:
    others = tuple(member for member in scene.cast if fold(member.name) != fold(event.character))
    exits = {name: place for name, place in model.exits.items() if fold(name) != fold(event.character)}
    member = joining_member(event, model.vocabulary, scene)
    seating = placement.seating_after(scene, present(model), member)
    return scene.model_copy(update={"cast": (*others, member), "seating": seating}), exits


def after_leave(scene: Scene, model: Model, name: str) -> tuple[Scene, Exits]:
    """They stay in the cast until they have walked off stage."""
    if model.index[name] in model.unseen:
        return without(scene, model, [name])
    (x, z, facing), _ = _wings(model, model.index[name], _LEAVING_LANE)
    seating = placement.seating_after(scene, present(model), scene.cast[model.index[name]])
    return scene.model_copy(update={"seating": seating}), {**model.exits, name: (x, z, -facing)}


def without(scene: Scene, model: Model, gone: Container[str]) -> tuple[Scene, Exits]:
    cast = tuple(member for member in scene.cast if member.name not in gone)
    exits = {name: place for name, place in model.exits.items() if name not in gone}
    known = {member.name for member in scene.offstage}
    waiting = (member for member in scene.cast if member.name in gone and member.returns and member.name not in known)
    return scene.model_copy(update={"cast": cast, "offstage": (*scene.offstage, *waiting)}), exits
