"""Updating the scene, and the list of those who are walking off, when someone joins or leaves."""

from collections.abc import Container, Mapping

from greenroom.base.schema import fold
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Join
from greenroom.content.scenes.scene import Member, Scene
from greenroom.content.scenes.sets import load_set
from greenroom.motion.maths.ramps import within
from greenroom.simulation import placement
from greenroom.simulation.model import Model

Exits = Mapping[str, tuple[float, float, float]]
_FROM_THE_WALL, _ROOM_WITHIN = 0.6, 1.2


def present(model: Model) -> tuple[Member, ...]:
    return tuple(member for member in model.scene.cast if member.name in model.index)


def way_in(model: Model, who: int) -> tuple[float, float, float]:
    """Where someone enters from and leaves to, facing inward. Those who find routes need room to stand there."""
    marks = model.motion.marks
    if who in model.unseen:
        x, z, facing = marks[who].tolist()
        return x, z, facing
    x, z, facing = placement.off_stage_place(marks[who], marks[model.on_stage]).tolist()
    if model.finds_routes:
        room = None if model.scene.backdrop else load_set(model.scene.set).room
        x = within(x, room.width / 2 - _FROM_THE_WALL) if room else x
        free = model.floor.standing_room(complex(x, z), _ROOM_WITHIN, complex(x / 2, 0.0))
        x, z = (x, z) if free is None else (free.real, free.imag)
    return x, z, facing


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
    x, z, facing = way_in(model, model.index[name])
    seating = placement.seating_after(scene, present(model), scene.cast[model.index[name]])
    return scene.model_copy(update={"seating": seating}), {**model.exits, name: (x, z, -facing)}


def without(scene: Scene, model: Model, gone: Container[str]) -> tuple[Scene, Exits]:
    cast = tuple(member for member in scene.cast if member.name not in gone)
    exits = {name: place for name, place in model.exits.items() if name not in gone}
    known = {member.name for member in scene.offstage}
    waiting = (member for member in scene.cast if member.name in gone and member.returns and member.name not in known)
    return scene.model_copy(update={"cast": cast, "offstage": (*scene.offstage, *waiting)}), exits
