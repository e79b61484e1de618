"""Baked sets, kept on disk so that only the first start waits for one."""

from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from pathlib import Path

import numpy as np

from greenroom.base.disk_cache import DAMAGE, DiskCache
from greenroom.bodies.scenery.meshes import Piece, SetMeshes, build_set
from greenroom.content.scenes.sets import load_set, shared_props

_ARRAYS = [field.name for field in fields(Piece)]
_CACHE = DiskCache("sets", ".npz", 40, __name__)


@lru_cache(maxsize=4)
def set_meshes(name: str) -> SetMeshes:
    design = load_set(name)
    path = _CACHE.path(design.model_dump_json() + repr(shared_props()))
    with suppress(*DAMAGE):
        return _read(path)
    meshes = build_set(design)
    _CACHE.keep(path, lambda draft: _write(draft, meshes))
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
    np.savez(path, allow_pickle=False, **arrays)
