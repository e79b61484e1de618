"""Clips that come from motion files. A scene names the file by path and hash, and `formats` reads it."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import unquote

from pydantic import Field, model_validator

from greenroom.content.clips import PARTS, Clip, Part
from greenroom.content.errors import GreenroomError
from greenroom.content.files import read_bytes
from greenroom.content.schema import FieldError, Flag, Moment, Name, Schema, Text, Unit, at_field
from greenroom.content.toml_files import load_toml

MOTION_ENDINGS = (".bvh", ".glb", ".gltf", ".vrma")
_CONVERT_FBX = (
    "is an FBX file, which Greenroom does not read. In Blender, choose File > Import > FBX and then "
    "File > Export > glTF 2.0, and give the .glb file"
)


class StaleMotionError(GreenroomError):
    """A snapshot or recording is sound, and a file that it names is not as it was."""


class Cut(Schema):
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


class ClipTable(Cut):
    file: Text
    emotions: tuple[Name, ...] = ()


class ImportedClip(Cut):
    path: Text  # absolute
    sha256: Text


def resolve_clip(table: ClipTable, folder: Path, opened: list[Path]) -> Clip | ImportedClip:
    path = folder / table.file.replace("\\", "/")
    opened.append(path)
    ending = path.suffix.lower()
    if ending in MOTION_ENDINGS:
        cut = {key: getattr(table, key) for key in Cut.model_fields}
        if table.loop is None and table.emotions:
            cut["loop"] = True
        return ImportedClip(path=str(path.absolute()), sha256=at_field(("file",), fingerprint, path, opened), **cut)
    if ending != ".toml":
        unread = f"is not a clip that Greenroom reads; give a .toml clip, or motion in {', '.join(MOTION_ENDINGS)}"
        raise FieldError(("file",), f"{path.name} {_CONVERT_FBX if ending == '.fbx' else unread}")
    for key in Cut.model_fields:
        if key in table.model_fields_set:
            raise FieldError((key,), f"is for motion files; remove it, and edit {path.name} itself")
    clip: Clip = at_field(("file",), load_toml, path, Clip)
    return clip


def fingerprint(path: Path, opened: list[Path] | None = None) -> str:
    """The hash of a motion file, and of the buffers that a .gltf file keeps beside it."""
    data = read_bytes(path)
    digest = hashlib.sha256(data)
    for buffer in _buffers(path, data) if path.suffix.lower() == ".gltf" else ():
        if opened is not None:
            opened.append(buffer)
        digest.update(read_bytes(buffer))
    return digest.hexdigest()


def check_unchanged(clip: ImportedClip) -> None:
    path = Path(clip.path)
    fix = "put the original back at that path"
    if not path.is_file():
        raise StaleMotionError(f"{path}: this motion file is missing; {fix}")
    if fingerprint(path) != clip.sha256:
        raise StaleMotionError(f"{path}: this motion file has changed since the scene was read; {fix}")


def _buffers(path: Path, data: bytes) -> list[Path]:
    """Only files in its own folder. The glTF reader explains whatever is wrong with the rest."""
    with suppress(ValueError, LookupError, TypeError, RecursionError, OSError):
        uris = dict.fromkeys(buffer["uri"] for buffer in json.loads(data)["buffers"] if "uri" in buffer)
        folder = os.path.realpath(path.parent)
        named = (Path(os.path.realpath(path.parent / unquote(uri))) for uri in uris if ":" not in uri)
        return [each for each in dict.fromkeys(named) if each.is_relative_to(folder) and each.is_file()]
    return []
