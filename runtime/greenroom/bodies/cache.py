"""Characters' meshes, kept on disk. A cache that is damaged or cannot be written only costs time."""

import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import numpy as np

from greenroom.base import limits
from greenroom.base.disk_cache import DAMAGE, DiskCache
from greenroom.bodies.people.figure import Mesh, build_figure
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look

Detail = Literal["full", "light"]

_FINENESS = {"full": 1.0, "light": 0.61}
_CACHE = DiskCache("figures", ".npz", 300, __name__)

_unsaved: dict[Path, dict[str, Mesh]] = {}  # what the disk would not take


def prepare(looks: Iterable[Look], detail: Detail) -> None:
    """Fill the cache. Run it in another process, and drawing need never wait for a mesh."""
    for look in looks:
        if not isinstance(look, ImportedLook):
            load_figure(look, detail)


def is_prepared(look: Look, detail: Detail) -> bool:
    """Whether `load_figure` will be quick, or is not needed."""
    if isinstance(look, ImportedLook):
        return True
    path = _path(look, detail)
    with suppress(OSError):
        return path in _unsaved or path.is_file()
    return False


def load_figure(look: Look, detail: Detail) -> dict[str, Mesh]:
    """A character's meshes by material, built now if they are not in the cache."""
    path = _path(look, detail)
    if path in _unsaved:
        return _unsaved[path]
    with suppress(*DAMAGE):
        return _read(path)
    figure = build_figure(look, _FINENESS[detail])
    if not _CACHE.keep(path, lambda draft: _write(draft, figure)):
        _unsaved[path] = figure
        if len(_unsaved) > limits.CAST:
            del _unsaved[next(iter(_unsaved))]
    return figure


def _path(look: Look, detail: Detail) -> Path:
    return _CACHE.path(detail + look.model_dump_json())


def _read(path: Path) -> dict[str, Mesh]:
    figure: dict[str, Mesh] = {}
    with path.open("rb") as file, zipfile.ZipFile(file) as archive:
        if archive.testzip() or archive.comment != str(len(archive.namelist())).encode():
            raise ValueError("damaged")
        for entry in archive.namelist():
            material, name = entry.split("/")
            figure.setdefault(material, {})[name] = np.lib.format.read_array(archive.open(entry))
    return figure


def _write(path: Path, figure: dict[str, Mesh]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for material, mesh in figure.items():
            for name, values in mesh.items():
                with archive.open(f"{material}/{name}", "w") as entry:
                    np.lib.format.write_array(entry, values)
        # Checksums cover each array, and this count shows that none is missing.
        archive.comment = str(len(archive.namelist())).encode()
