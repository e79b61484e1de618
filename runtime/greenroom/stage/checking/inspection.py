"""Checking files of any kind that a stage reads, without running them."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Schema, fold
from greenroom.base.toml_files import load_toml, located_in, read_toml
from greenroom.content.animation.clips import Clip
from greenroom.content.appearance.avatars import MODEL_ENDINGS
from greenroom.content.appearance.looks import CharacterFile, Look, load_character
from greenroom.content.protocol.bml_scripts import is_bml_script
from greenroom.content.protocol.events import Join, characters_in, targets_in
from greenroom.content.protocol.scripts import describe_transcript, load_script, read_script, scene_and_script
from greenroom.content.psychology.personality import resolve_disposition
from greenroom.content.psychology.relationships import built_in_kinds
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.casting import resolve_base
from greenroom.content.scenes.places import CAMERA
from greenroom.content.scenes.roles import Role, load_role
from greenroom.content.scenes.scene import Member, Scene
from greenroom.content.scenes.scene_files import SceneFile, load_scene, scene_path
from greenroom.content.scenes.sets import Set
from greenroom.content.transcripts.reading import is_transcript
from greenroom.stage.bml.review import block_warnings
from greenroom.stage.checking.findings import (
    Finding,
    counted,
    of_bare_transcript,
    of_model,
    of_motion,
    of_recording,
    of_scene,
)
from greenroom.stage.checking.shown_words import lines_in, shown_words
from greenroom.stage.recordings.recording import is_recording
from greenroom.stage.sources import Source

# For the files of higher layers, by TOML schema or by ending. Each gives a summary.
Checkers = Mapping[type[Schema] | str, Callable[[Path], str]]

_SCRIPT_ENDINGS = (".jsonl", ".ndjson", ".bml")
_ONLY_MOTION_ENDINGS = (".bvh", ".vrma")
_SCHEMAS: tuple[type[Schema], ...] = (SceneFile, CharacterFile, Clip, Set, Role)
_COMMON_KEYS = {"format", "emotions", "kinds", "places", "props"}  # Greenroom's own tables have these keys too.


@dataclass(frozen=True, slots=True)
class _NearbyScene:
    """A sound scene, which may give a script or a character file its meaning."""

    path: Path
    scene: Scene
    files: frozenset[str]  # real paths


def inspect(names: Sequence[str], others: Checkers | None = None) -> Iterator[Finding]:
    """Each name is a file, a folder or a built-in scene. A fault in one does not hide the others'."""
    named: dict[Path, bool] = {}  # True if it was asked for by name, and not merely found in a folder
    for name in names:
        try:
            if Path(name).is_dir():
                named = dict.fromkeys(_files_in(Path(name)), False) | named
            else:
                named[scene_path(name)] = True
        except GreenroomError as error:
            yield Finding(Path(name), fault=str(error))
        except OSError as error:
            yield Finding(Path(name), fault=f"{name}: cannot be read: {error.strerror}")
    inspector = _Inspector(named, others or {})
    for path in named:
        try:
            yield inspector.inspect(path)
        except GreenroomError as error:
            yield Finding(path, fault=str(error))


def _files_in(folder: Path) -> list[Path]:
    """Models and transcripts count only where there is no scene: beside one, they are its own, or notes or results."""
    every: list[Path] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = [Path(parent, name) for name in sorted(files) if not name.startswith(".")]
        every += filter(Path.is_file, paths)
    found = [path for path in every if path.suffix.lower() in (".toml", *_SCRIPT_ENDINGS)]
    found = found or [path for path in every if path.suffix.lower() in (*MODEL_ENDINGS, *_ONLY_MOTION_ENDINGS)]
    found = found or list(filter(is_transcript, every))
    if not found:
        fix = f"`{command_line('new', folder)}` writes a scene to start from"
        raise GreenroomError(f"{folder}: holds no .toml or .jsonl file; {fix}")
    return found


class _Inspector:
    def __init__(self, named: dict[Path, bool], others: Checkers) -> None:
        self._named, self._others = named, others
        self._nearby_scene = cache(_nearby_scene)

    def inspect(self, path: Path) -> Finding:
        if checker := self._others.get(path.suffix.lower()):
            return Finding(path, checker(path))
        if path.suffix.lower() in _ONLY_MOTION_ENDINGS:
            return of_motion(path)
        if path.suffix.lower() in MODEL_ENDINGS:
            return of_model(path)
        if is_recording(path):
            return of_recording(path)
        if is_transcript(path):
            return self._transcript(path)
        if path.suffix.lower() in (*_SCRIPT_ENDINGS, ".json", ".xml"):
            return self._script(path)
        keys = read_toml(path).keys() - _COMMON_KEYS
        schemas = [*_SCHEMAS, *(each for each in self._others if not isinstance(each, str))]
        schema = max(schemas, key=lambda each: len(keys & each.model_fields.keys()))
        if not self._named[path] and not keys & schema.model_fields.keys():
            return Finding(path, "skipped, as it has no key of a scene, character, role, clip or set")
        if schema in self._others:
            return Finding(path, self._others[schema](path))
        if schema is SceneFile:
            return self._scene(path)
        if schema is CharacterFile:
            return self._character(path)
        if schema is Role:
            load_role(path, self._vocabulary(path))
            return Finding(path, "ok, a role for the AI actor")
        loaded = load_toml(path, schema)
        return Finding(path, f"ok, a clip for the {loaded.part}" if isinstance(loaded, Clip) else "ok, a set")

    def _scene(self, path: Path) -> Finding:
        finding, loaded = of_scene(path), load_scene(path)
        if loaded.script is None or not is_transcript(loaded.script) or loaded.script in self._named:
            return finding
        return replace(finding, sentences=[*describe_transcript(loaded.script, loaded.scene), *finding.sentences])

    def _character(self, path: Path) -> Finding:
        with located_in(path):
            character = load_character(path)
            resolve_base(character.base, self._vocabulary(path))
            resolve_disposition(character)
        return Finding(path, "ok, a character")

    def _vocabulary(self, path: Path) -> Vocabulary:
        return Vocabulary(
            {name: emotion for each in self._around(path) for name, emotion in each.scene.emotions.items()}
        )

    def _transcript(self, path: Path) -> Finding:
        """With no scene, it makes its own."""
        owners = self._owners(path)
        finding = self._script(path) if owners else of_bare_transcript(path)
        reading = describe_transcript(path, owners[0].scene if owners else None)
        return replace(finding, sentences=[*reading, *finding.sentences])

    def _owners(self, path: Path) -> list[_NearbyScene]:
        around = self._around(path)
        owners = [each for each in around if os.path.realpath(path) in each.files]
        if not owners and self._named[path]:
            return [each for each in around if self._named.get(each.path)]
        return owners

    def _script(self, path: Path) -> Finding:
        around, owners = self._around(path), self._owners(path)
        noun, warnings = "block" if is_bml_script(path) else "event", list[str]()
        for owner in owners:
            scene, events = scene_and_script(path, owner.scene)
            warnings += block_warnings(scene, events)
        if owners:
            scenes = ", ".join(str(owner.path) for owner in owners)
            summary = f"ok, a script of {counted(events, noun)} for {scenes}"
            return Finding(path, summary, warnings=warnings, words=lines_in(events))
        setting = around[0].scene if around else Scene(kinds=built_in_kinds())
        setting = setting.model_copy(update={"cast": _implied_cast(path)})
        events = load_script(path, setting)
        words = shown_words(Source(setting, events, None, [path]))
        unchecked = "no sound scene beside it names it, so its characters were not checked; give its scene with it"
        warnings = [unchecked, *block_warnings(setting, events, checks_targets=False)]
        return Finding(path, f"ok, a script of {counted(events, noun)}", warnings=warnings, words=words)

    def _around(self, path: Path) -> list[_NearbyScene]:
        """The scenes being checked, and those in the file's folder and the one above."""
        beside = [*sorted(path.parent.glob("*.toml")), *sorted(path.absolute().parent.parent.glob("*.toml"))]
        paths = {os.path.realpath(each): each for each in [*beside, *self._named] if each.suffix.lower() == ".toml"}
        return list(filter(None, map(self._nearby_scene, paths.values())))


def _nearby_scene(path: Path) -> _NearbyScene | None:
    opened: list[Path] = []
    try:
        loaded = load_scene(path, opened)
    except GreenroomError:
        return None
    return _NearbyScene(path, loaded.scene, frozenset(map(os.path.realpath, [*opened, loaded.script or path])))


def _implied_cast(script: Path) -> tuple[Member, ...]:
    """Everyone whom a script mentions before they join."""
    present: dict[str, str | None] = {}
    for _, event in read_script(script):
        shown = event.camera.split(":", 1)[1:] if event.type == "camera" else []
        targets = [each for each in targets_in(event).values() if fold(each) != CAMERA]
        for name in (*characters_in(event), *targets, *shown):
            present.setdefault(fold(name), None if isinstance(event, Join) else name)
    return tuple(Member(name=name, look=Look()) for name in present.values() if name)
