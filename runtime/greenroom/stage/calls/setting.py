"""Who is in a call, and where."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import at_field
from greenroom.content.scenes.scene import Member, Roster, Scene
from greenroom.stage.loading import read_scene_and_script

_USUAL_SCENE = {
    "set": "living_room",
    "staging": "natural",
    "default_relationship": "friend",
    "cast": {"nora": {"position": [-1.75, 0.0], "facing": 0.0}},  # before the window
}


@dataclass(frozen=True, slots=True)
class Setting:
    """A scene, with the names of the character who speaks and of the unseen user."""

    scene: Scene
    character: str
    user: str


def load_setting(source: Path | Mapping[str, Any] | None, character: str | None) -> Setting:
    """The user is added if the scene has none. A script and the taking of turns would hold up the character's lines."""
    scene, _ = read_scene_and_script(_USUAL_SCENE if source is None else source)
    cast, seen = scene.cast, [member for member in scene.cast if not member.unseen]
    if not seen:
        raise GreenroomError("cast: has nobody to show; add a character who is not unseen")
    names = Roster(member.name for member in seen)
    speaker = seen[0].name if character is None else at_field(("character",), names.find, character)
    if len(seen) == len(cast):
        free = next(name for number in count() if (name := f"you{number or ''}") not in names)
        cast = (*cast, Member(name=free, look=seen[0].look, unseen=True))
    user = next(member.name for member in cast if member.unseen)
    return Setting(scene.model_copy(update={"cast": cast, "take_turns": False}), speaker, user)
