"""Baked sets, kept on disk so that only the first start waits for one."""

import hashlib
import zipfile
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from pathlib import Path

import numpy as np

from greenroom.bodies.scenery.meshes import Piece, SetMeshes, build_set
from greenroom.content.errors import GreenroomError
from greenroom.content.files import replacing
from greenroom.content.paths import cache_folder
from greenroom.content.sets import load_set, shared_props

_ARRAYS = [field.name for field in fields(Piece)]


@lru_cache(maxsize=4)
def set_meshes(name: str) -> SetMeshes:
    """A cache that is damaged or cannot be written only costs time."""
    design = load_set(name)
    digest = hashlib.sha256(design.model_dump_json().encode())
    digest.update(repr(shared_props()).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    path = cache_folder() / "sets" / f"{name}-{digest.hexdigest()[:16]}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return _read(path)
    meshes = build_set(design)
    with suppress(OSError, GreenroomError):
        _write(path, meshes)
    return meshes


def _read(path: Path) -> SetMeshes:
    with path.open("rb") as file, np.load(file) as stored:
        columns = [np.split(stored[name], np.cumsum(stored[f"{name}_counts"])[:-1]) for name in _ARRAYS]
        sky, *others = (Piece(*arrays) for arrays in zip(*columns, strict=True))
        return SetMeshes(sky, others.pop(0) if stored["has_floor"] else None, tuple(others))


def _write(path: Path, meshes: SetMeshes) -> None:
    pieces = [meshes.sky, *([meshes.floor] if meshes.floor else []), *meshes.props]
    arrays = {"has_floor": np.array(meshes.floor is not None)}
    for name in _ARRAYS:
        arrays[name] = np.concatenate([getattr(piece, name) for piece in pieces])
        arrays[f"{name}_counts"] = np.array([len(getattr(piece, name)) for piece in pieces])
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        np.savez(draft, allow_pickle=False, **arrays)
