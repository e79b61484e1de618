"""Avatars and motion files, which a resolved scene names by path and hash. The hash decides which file is meant."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_bytes

FBX_ADVICE = (
    "is an FBX file, which Greenroom does not read; convert it to GLB, in Blender with File > Import > FBX and then "
    "File > Export > glTF 2.0, or with the FBX2glTF command"
)
PUT_BACK = "put the original there, beside the recording or in the current folder"
_FOLDERS_UP, _LONGEST_TAIL = 2, 8


class StaleFileError(GreenroomError):
    """Raised when a snapshot or recording is sound, but a file that it names is missing or has changed."""


def read_model_file(path: Path) -> bytes:
    # Reading a pipe could wait for ever. Unlike Path's methods, these never raise.
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise GreenroomError(f"{path}: is not a plain file")
    return read_bytes(path, limits.GLTF_BYTES)


def digest(path: Path, companions: Iterable[str]) -> str:
    """SHA-256 of the file, followed by those that are named from its folder."""
    found = hashlib.sha256()
    for each in (path, *(path.parent / name for name in companions)):
        found.update(read_model_file(each))
    return found.hexdigest()


def buffers_of(path: Path) -> list[str]:
    """A motion file's companions. The glTF reader explains whatever is wrong with those left out here."""
    if path.suffix.lower() == ".gltf":
        with suppress(GreenroomError, ValueError, LookupError, TypeError, RecursionError, OSError):
            uris = (each["uri"] for each in json.loads(read_model_file(path))["buffers"] if "uri" in each)
            folder = Path(os.path.realpath(path.parent))
            named = (Path(os.path.realpath(folder / unquote(uri).replace("\\", "/"))) for uri in uris if ":" not in uri)
            inside = (each for each in dict.fromkeys(named) if each.is_relative_to(folder) and each.is_file())
            return [str(each.relative_to(folder)) for each in inside]
    return []


class MovedFileFinder:
    """A hook for `json.loads` that corrects the paths of files that have moved, and leaves lost ones as they are."""

    def __init__(self, folder: Path) -> None:
        """`folder` is where the stored performance is now."""
        folder = Path(os.path.realpath(folder))
        self._folders = [folder, *folder.parents[:_FOLDERS_UP], Path()]
        self._found: dict[tuple[str, str], str] = {}

    @property
    def any_moved(self) -> bool:
        return any(path != found for (path, _), found in self._found.items())

    def __call__(self, table: dict[str, Any]) -> dict[str, Any]:
        if isinstance(sha256 := table.get("sha256"), str) and isinstance(path := table.get("path"), str):
            if (path, sha256) not in self._found:
                matches = (each for each in self._places(path) if _matches(each, sha256, table.get("companions")))
                self._found[path, sha256] = next((str(each.absolute()) for each in matches), path)
            table["path"] = self._found[path, sha256]
        return table

    def _places(self, path: str) -> Iterator[Path]:
        """Where it was, and then each ending of that path, which may come from another system, in each folder."""
        yield Path(path)
        parts = re.split(r"[/\\]", path)[-_LONGEST_TAIL:]
        for folder in self._folders:
            yield from (folder.joinpath(*parts[start:]) for start in reversed(range(len(parts))))


def _matches(path: Path, sha256: str, companions: Any) -> bool:
    with suppress(GreenroomError, TypeError):
        return digest(path, buffers_of(path) if companions is None else companions) == sha256
    return False
