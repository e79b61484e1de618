"""Clips that come from motion files. A scene names the file by path and hash, and `formats` reads it."""

import os
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from greenroom.base.schema import FieldError, Flag, Moment, Name, Schema, Text, Unit, at_field
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.clips import PARTS, Clip, Part
from greenroom.content.imported_files import FBX_ADVICE, PUT_BACK, StaleFileError, buffers_of, digest

MOTION_ENDINGS = (".bvh", ".glb", ".gltf", ".vrma")


class Excerpt(Schema):
    """Which piece of a motion file makes the clip, and how it plays."""

    animation: Text | None = None
    start: Moment = 0
    end: Moment | None = None
    loop: Flag | None = None  # By default, only if it joins an emotion's set.
    parts: Annotated[tuple[Part, ...], Field(min_length=1, max_length=len(PARTS))] = PARTS
    least_intensity: Unit = 0
    bones: dict[Name, Text] = Field(default_factory=dict)  # From the rig's names to the file's.

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end is not None and self.end <= self.start:
            raise FieldError(("end",), f"should be after the start, at {self.start:g} s")
        return self


class ClipTable(Excerpt):
    """A [clips.NAME] table. It adds a clip to the scene, from a .toml clip file or from part of a motion file."""

    file: Text
    emotions: tuple[Name, ...] = ()


class ImportedClip(Excerpt):
    """A clip from a motion file as a resolved scene keeps it, with the file's absolute path and hash."""

    path: Text  # absolute
    sha256: Text


def resolve_clip(table: ClipTable, folder: Path, opened: list[Path]) -> Clip | ImportedClip:
    path = folder / table.file.replace("\\", "/")
    opened.append(path)
    ending = path.suffix.lower()
    if ending in MOTION_ENDINGS:
        cut = {key: getattr(table, key) for key in Excerpt.model_fields}
        if table.loop is None and table.emotions:
            cut["loop"] = True
        buffers = buffers_of(path)
        opened += (path.parent / name for name in buffers)
        return ImportedClip(path=str(path.absolute()), sha256=at_field(("file",), digest, path, buffers), **cut)
    if ending != ".toml":
        unread = f"is not a clip that Greenroom reads; give a .toml clip, or motion in {', '.join(MOTION_ENDINGS)}"
        raise FieldError(("file",), f"{path.name} {FBX_ADVICE if ending == '.fbx' else unread}")
    for key in Excerpt.model_fields:
        if key in table.model_fields_set:
            raise FieldError((key,), f"is for motion files; remove it, and edit {path.name} itself")
    clip: Clip = at_field(("file",), load_toml, path, Clip)
    return clip


def check_unchanged(clip: ImportedClip) -> None:
    path = Path(clip.path)
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path's method, it never raises
        raise StaleFileError(f"{path}: this motion file is missing; {PUT_BACK}")
    if digest(path, buffers_of(path)) != clip.sha256:
        raise StaleFileError(f"{path}: this motion file has changed since the scene was read; {PUT_BACK}")
