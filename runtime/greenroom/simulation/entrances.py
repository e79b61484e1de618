"""Updating the scene, and the list of those who are walking off, when someone joins or leaves."""

from collections.abc import Container, Mapping

from greenroom.base.schema import fold
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Join
from greenroom.content.scenes.scene import Member, Scene
from greenroom.simulation import placement
from greenroom.simulation.model import Model

Exits = Mapping[str, tuple[float, float, float]]


def present(model: Model) -> tuple[Member, ...]:
    return tuple(member for member in model.scene.cast if member.name in model.index)


def after_join(scene: Scene, model: Model, event: Join) -> tuple[Scene, Exits]:
    others = tuple(member for member in scene.cast if fold(member.name) != fold(event.character))
    exits = {name: place for name, place in model.exits.items() if fold(name) != fold(event.character)}
    member = joining_member(event, model.vocabulary)
    seating = placement.seating_after(scene, present(model), member)
    return scene.model_copy(update={"cast": (*others, member), "seating": seating}), exits


def after_leave(scene: Scene, model: Model, name: str) -> tuple[Scene, Exits]:
    """They stay in the cast until they have walked off stage."""
    marks = model.motion.marks
    x, z, facing = placement.off_stage_place(marks[model.index[name]], marks[list(model.index.values())]).tolist()
    seating = placement.seating_after(scene, present(model), scene.cast[model.index[name]])
    return scene.model_copy(update={"seating": seating}), {**model.exits, name: (x, z, -facing)}


def without(scene: Scene, model: Model, gone: Container[str]) -> tuple[Scene, Exits]:
    cast = tuple(member for member in scene.cast if member.name not in gone)
    exits = {name: place for name, place in model.exits.items() if name not in gone}
    return scene.model_copy(update={"cast": cast}), exits
