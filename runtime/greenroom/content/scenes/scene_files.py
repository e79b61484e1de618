"""Reading a scene file and the files that it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.paths import SCENARIOS, SCENES, built_in_names
from greenroom.base.pictures import read_picture
from greenroom.base.schema import FieldError, Format, Name, Text, at_field
from greenroom.base.toml_files import load_toml, located_in
from greenroom.content.animation.clips import Clip, built_in_clips, clip_name
from greenroom.content.animation.imported_clips import ClipTable, ImportedClip, resolve_clip
from greenroom.content.psychology.relationships import (
    Kind,
    Relationship,
    built_in_kinds,
    kind_name,
    resolve_kind,
    resolve_relationship,
)
from greenroom.content.psychology.sociability import resolve_mask_weights
from greenroom.content.psychology.vocabulary import Emotion, Vocabulary, spelling
from greenroom.content.scenes.camera_names import camera_name
from greenroom.content.scenes.casting import (
    NO_CHARACTER,
    CastTable,
    cast_member,
    character_path,
    role_path,
    with_avatar,
)
from greenroom.content.scenes.crowds import resolve_crowd
from greenroom.content.scenes.places import CAMERA, FLOOR
from greenroom.content.scenes.role_cards import ScenarioTable, check_card, media_path
from greenroom.content.scenes.scene import Member, Roster, Scene, Settings
from greenroom.content.scenes.sets import set_name


class SceneFile(Settings):
    """A scene file as it is written: the cast, their relationships, the set, and the script to play."""

    format: Format = 1
    script: Text | None = None
    scenario: ScenarioTable | None = None
    cast: Annotated[dict[Name, CastTable], Field(max_length=limits.CAST_WITH_OFFSTAGE)] = Field(default_factory=dict)
    clips: dict[Name, ClipTable] = Field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class LoadedScene:
    """A resolved scene, and the path of the script that its file names."""

    scene: Scene
    script: Path | None


def scene_path(scene: str | Path) -> Path:
    """A path, a folder that holds scene.toml, or a built-in scene's name."""
    path = Path(scene)
    try:
        if (path / "scene.toml").is_file():
            return path / "scene.toml"
        if path.is_file() or path.suffix or len(path.parts) > 1:
            return path
    except (OSError, ValueError):
        return path  # Reading it reports why.
    folders = {name: folder for folder in (SCENES, SCENARIOS) for name in built_in_names(folder)}
    name = spelling(str(scene))
    if name not in folders:
        raise unknown("scene (neither a file nor built in)", str(scene), folders)
    return folders[name] / f"{name}.toml"


def load_scene(path: Path, opened: list[Path] | None = None, text: str | None = None) -> LoadedScene:
    """`opened` collects each file that the scene names, even if loading fails, so that a caller can watch them.

    `text` is an unsaved version of the file.
    """
    opened = [] if opened is None else opened
    opened.append(path)
    written = load_toml(path, SceneFile, text)
    with located_in(path, text):
        return resolve_scene(written, path.parent, opened)


def resolve_scene(written: SceneFile, folder: Path, opened: list[Path]) -> LoadedScene:
    vocabulary = Vocabulary(written.emotions)
    kinds = dict(built_in_kinds())
    for name, kind in written.kinds.items():
        kinds[spelling(name)] = at_field(("kinds", name), resolve_kind, kind, vocabulary)
    cast = _cast(written, folder, vocabulary, opened)
    clips, clip_emotions = _clips(written, folder, vocabulary, opened)
    if written.scenario and written.scenario.media:
        opened.append(at_field(("scenario", "media"), media_path, written.scenario.media, folder))
    default = written.default_relationship
    resolved: dict[str, Any] = {
        "set": at_field(("set",), set_name, written.set),
        "backdrop": at_field(("backdrop",), _backdrop, written.backdrop, folder, opened) if written.backdrop else None,
        "camera": at_field(("camera",), _camera, written.camera, cast),
        "places": _places(written),
        "kinds": kinds,
        "crowd": at_field(("crowd",), resolve_crowd, written.crowd, vocabulary) if written.crowd else None,
        "mask_weights": at_field(("mask_weights",), resolve_mask_weights, written.mask_weights, vocabulary),
        "cast": _on_stage(written, cast),
        "offstage": tuple(member for member in cast if written.cast[member.name].offstage),
        "clips": clips,
        "clip_emotions": clip_emotions,
        "emotions": _emotions(written, clips),
        "default_relationship": at_field(("default_relationship",), kind_name, default, kinds) if default else None,
        "relationships": _relationships(written, Roster(member.name for member in cast), kinds, vocabulary),
    }
    scene = Scene(**{key: getattr(written, key) for key in Settings.model_fields} | resolved)
    return LoadedScene(scene, folder / written.script.replace("\\", "/") if written.script else None)


def _places(written: SceneFile) -> dict[str, tuple[float, ...]]:
    places = {}
    for name, at in written.places.items():
        if spelling(name) in (CAMERA, FLOOR):
            raise FieldError(("places", name), "has a meaning of its own in events; choose another name")
        if spelling(name) in places:
            raise FieldError(("places", name), "is given twice; names ignore case")
        places[spelling(name)] = at
    return places


def _camera(written: str, cast: Sequence[Member]) -> str:
    return camera_name(written, (each.name for each in cast), [each.name for each in cast if each.unseen])


def _backdrop(name: str, folder: Path, opened: list[Path]) -> str:
    opened.append(folder / name.replace("\\", "/"))
    read_picture(opened[-1])
    return str(opened[-1].absolute())


def _cast(written: SceneFile, folder: Path, vocabulary: Vocabulary, opened: list[Path]) -> tuple[Member, ...]:
    roster, cast = Roster([]), []
    for name, table in written.cast.items():
        if name in roster:
            raise FieldError(("cast", name), f"is the same name as {roster.find(name)!r}; names ignore case")
        roster.add(name)
        file = None
        if table.character is not None and table.character != NO_CHARACTER:
            file = at_field(("cast", name, "character"), character_path, table.character, folder)
            opened.append(file)
        if table.actor is not None:
            opened.append(at_field(("cast", name, "actor"), role_path, table.actor, folder))
        if table.card is not None:
            opened.append(at_field(("cast", name, "card", "role"), role_path, table.card.role, folder))
            at_field(("cast", name, "card"), check_card, table.card, opened[-1], vocabulary)
        member = at_field(("cast", name), cast_member, name, table, file, vocabulary, folder)
        member = at_field(("cast", name), with_avatar, member, table, folder, opened)
        returns = table.offstage or written.staging == "natural"
        cast.append(member.model_copy(update={"returns": True}) if returns else member)
    return tuple(cast)


def _on_stage(written: SceneFile, cast: tuple[Member, ...]) -> tuple[Member, ...]:
    present = tuple(member for member in cast if not written.cast[member.name].offstage)
    if len(present) > limits.CAST:
        raise FieldError(("cast",), f"has more than the limit of {limits.CAST} on stage; give some `offstage = true`")
    return present


def _clips(
    written: SceneFile, folder: Path, vocabulary: Vocabulary, opened: list[Path]
) -> tuple[dict[str, Clip | ImportedClip], dict[str, tuple[str, ...]]]:
    clips, emotions = {}, {}
    for name, table in written.clips.items():
        clips[spelling(name)] = at_field(("clips", name), resolve_clip, table, folder, opened)
        place = ("clips", name, "emotions")
        emotions[spelling(name)] = tuple(at_field(place, vocabulary.label, each) for each in table.emotions)
    return clips, emotions


def _emotions(written: SceneFile, own_clips: dict[str, Clip | ImportedClip]) -> dict[str, Emotion]:
    known = [*built_in_clips(), *own_clips]
    emotions = {}
    for name, emotion in written.emotions.items():
        clips = tuple(at_field(("emotions", name, "clips"), clip_name, clip, known) for clip in emotion.clips)
        emotions[spelling(name)] = emotion.model_copy(update={"clips": clips})
    return emotions


def _relationships(
    written: SceneFile, roster: Roster, kinds: dict[str, Kind], vocabulary: Vocabulary
) -> dict[str, dict[str, Relationship]]:
    resolved: dict[str, dict[str, Relationship]] = {}
    for written_name, others in written.relationships.items():
        name = at_field(("relationships", written_name), roster.find, written_name)
        theirs = resolved.setdefault(name, {})
        for written_other, relationship in others.items():
            place = ("relationships", written_name, written_other)
            other = at_field(place, roster.find, written_other)
            if other == name:
                raise FieldError(place, "a character cannot respond to itself; name another")
            if other in theirs:
                raise FieldError(place, "is given twice; names ignore case")
            theirs[other] = at_field(place, resolve_relationship, relationship, kinds, vocabulary)
    return resolved
