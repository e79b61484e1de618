"""The files that a scene names, packed so that a worker needs no shared folder.

Each is filed by its content and not by where it was, so a study that has moved still makes the same jobs.
"""

import posixpath
from collections.abc import Iterator, Mapping
from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError, quote
from greenroom.content.appearance.voice_names import HUB_NAME
from greenroom.formats.gltf.container import beside
from greenroom.formats.gltf.reader import Gltf, naming

Files = dict[str, bytes]  # by relative path
_CARRIED = "carried:"  # In a packed scene, it stands for the folder in which a worker unpacks the files.


class Packer:
    """Gathers the files that a sweep's scenes name, so that jobs can carry them. It reads each file only once."""

    def __init__(self, with_voices: bool) -> None:
        self._with_voices = with_voices
        self._packed: dict[tuple[Path, tuple[str, ...]], Files] = {}

    def pack(self, dumped: Mapping[str, Any], folder: Path) -> tuple[dict[str, Any], Files]:
        scene, files = deepcopy(dict(dumped)), Files()
        for table, key in _places(scene):
            if key != "voice" or self._with_voices:
                path = folder / table[key].replace("\\", "/") if key == "voice" else Path(table[key])
                known = path, tuple(table.get("companions", ()))
                if known not in self._packed:
                    self._packed[known] = _with_side_files(path, _side_files(path, table, key))
                files |= self._packed[known]
                table[key] = _CARRIED + next(iter(self._packed[known]))
        return scene, files


def unpack(packed: Mapping[str, Any], files: Mapping[str, bytes], folder: Path) -> dict[str, Any]:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    scene = deepcopy(dict(packed))
    for table, key in _places(scene):
        if table[key].startswith(_CARRIED):
            table[key] = str(folder / table[key].removeprefix(_CARRIED))
    return scene


def _places(scene: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    """Each table and key of a dumped scene that holds a file's path."""
    if scene["backdrop"]:
        yield scene, "backdrop"
    for member in scene["cast"]:
        if "avatar" in member["look"]:
            yield member["look"]["avatar"], "path"
        if member["voice"] and not HUB_NAME.fullmatch(member["voice"]):
            yield member, "voice"
    yield from ((clip, "path") for clip in scene["clips"].values() if "path" in clip)


def _side_files(path: Path, table: Mapping[str, Any], key: str) -> list[str]:
    """By the names that the file itself gives them."""
    if key == "voice":
        return [f"{path.name}.json"]
    if key == "backdrop" or "companions" in table or path.suffix.lower() == ".bvh":
        return list(table.get("companions", ()))
    with naming(path):
        uris = [each.uri for each in Gltf(path).document.buffers if each.uri and each.uri[:5].lower() != "data:"]
        buffers = [beside(path.parent, uri) for uri in uris]
    return [each.relative_to(path.parent).as_posix() for each in buffers if each.is_file()]


def _with_side_files(path: Path, side_files: list[str]) -> Files:
    """The file itself comes first."""
    for name in side_files:
        if posixpath.normpath(name).startswith("../"):
            raise GreenroomError(f"{path}: names {quote(name)} by way of another folder; export it as one GLB")
    contents = {name: (path.parent / name).read_bytes() for name in (path.name, *side_files)}
    digest = sha256(b"".join(sha256(each).digest() for each in contents.values())).hexdigest()
    return {f"{digest[:24]}/{name}": each for name, each in contents.items()}
