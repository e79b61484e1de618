"""The scenes that a scenario gives: its dressing room, its green room and its stage."""

from collections.abc import Mapping
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import validate
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.scenarios import Scenario
from greenroom.content.scenes.scene import Member, Scene
from greenroom.rooms.records import Staging
from greenroom.rooms.staging.hostility import without_hostility

Looks = Mapping[str, Mapping[str, Any]]  # by role, the keys that a pupil changed


def dressed(look: Look, changes: Mapping[str, Any]) -> Look:
    if changes and isinstance(look, ImportedLook):
        raise GreenroomError("This part has an avatar of its own, which cannot change clothes.")
    return validate(Look, look.model_dump(mode="json") | dict(changes)) if changes else look


def backstage(scenario: Scenario, set_name: str, looks: Looks) -> Scene:
    """Out of role: nobody has a mark, a base emotion or a grudge."""
    out_of_role: dict[str, Any] = {"base": {}, "position": None, "facing": None, "seated": None}
    scene = scenario.scene
    return Scene(
        title=scenario.title,
        set=set_name,
        cast=tuple(member.model_copy(update=out_of_role) for member in _cast(scene, looks)),
        default_relationship="acquaintance",
        kinds=scene.kinds,
        emotions=scene.emotions,
        clips=scene.clips,
    )


def on_stage(scenario: Scenario, staging: Staging, scene: Scene | None = None) -> Scene:
    """`scene` is a variation of the scenario's own."""
    scene = scene or scenario.scene
    whole = len(staging.looks) == len(scene.cast)
    changes = {
        "cast": _cast(scene, staging.looks),
        "set": staging.set,
        "backdrop": scene.backdrop if staging.set == scene.set else None,
        "camera": scene.camera if whole or ":" not in scene.camera else "tableau",
        "take_turns": False,  # Pupils type at once, and a queue would leave the stage behind the chat.
        "models": scene.models if staging.touch else scene.models.model_copy(update={"touch": False}),
    }
    scene = scene.model_copy(update=changes)
    return scene if staging.hostile else without_hostility(scene)


def _cast(scene: Scene, looks: Looks) -> tuple[Member, ...]:
    return tuple(
        member.model_copy(update={"look": dressed(member.look, looks[member.name])})
        for member in scene.cast
        if member.name in looks
    )
