"""The baked tables of one clip library. Each emotion is baked when it is first shown, and kept on disk."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np

from greenroom.base.arrays import Floats, Ints, Ints1, Singles2, Singles4, some
from greenroom.base.disk_cache import DAMAGE, DiskCache
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.crowd import baking
from greenroom.motion.crowd.baking import BUILDS, CHANNELS, FRAMES
from greenroom.motion.crowd.crowd_motion import TAKES

_ROWS = len(BUILDS) * TAKES * FRAMES
_CACHE = DiskCache("crowds", ".npz", 64, __name__)


class Tables(NamedTuple):
    """The takes and strides that have been baked so far."""

    slots: Ints1  # (labels,), each one's table, or -1
    rows: Singles2  # (tables x builds x TAKES x FRAMES, CHANNELS)
    strides: Singles4  # from `baking.bake_strides`


class BakedClips:
    """Poses that were computed in advance from a clip library, for a crowd to look up by emotion, build and time."""

    def __init__(self, clip_library: ClipLibrary) -> None:
        self._clip_library = clip_library
        self._slots = np.full(len(clip_library.traits.expressions), -1)  # (labels,), each one's table, or -1
        self._rows = np.empty((0, CHANNELS), np.float32)  # (tables * _ROWS, CHANNELS)
        self._lock = threading.Lock()
        self._paths: dict[int, Path] = {}  # The window asks every frame.

    @cached_property
    def strides(self) -> Floats:
        return baking.bake_strides(self._clip_library)

    def tables_for(self, labels: Ints) -> Tables:
        """It first bakes, or reads from disk, any of these emotions that it lacks."""
        if some(missing := self._slots[labels] < 0):
            self._add(np.unique(labels[missing]).tolist())
        with self._lock:
            return Tables(self._slots.copy(), self._rows, self.strides)

    def missing(self, labels: list[int]) -> list[int]:
        """Those that `tables_for` would first have to bake."""
        unread = [label for label in labels if self._slots[label] < 0]
        with suppress(OSError):
            return [label for label in unread if not self._path(label).is_file()]
        return unread

    def _add(self, labels: list[int]) -> None:
        with self._lock:
            labels = [label for label in labels if self._slots[label] < 0]
            tables = [_kept(self._path(each), partial(baking.bake_takes, self._clip_library, each)) for each in labels]
            first, self._rows = len(self._rows) // _ROWS, np.concatenate([self._rows, *tables])
            self._slots[labels] = first + np.arange(len(labels))

    def _path(self, label: int) -> Path:
        if label not in self._paths:
            clip_library = self._clip_library
            clips = [
                clip_library.clips[clip_library.names[clip]] for clip in baking.clips_for(clip_library, label).flat
            ]
            manner = label, clip_library.traits.arousal[label], clip_library.traits.expressions[label].tolist()
            self._paths[label] = _CACHE.path(repr((manner, clips)))
        return self._paths[label]


_by_library: "WeakKeyDictionary[ClipLibrary, BakedClips]" = WeakKeyDictionary()


def baked_clips_of(clip_library: ClipLibrary) -> BakedClips:
    """It serves for as long as the caller keeps the clip library."""
    if clip_library not in _by_library:
        _by_library[clip_library] = BakedClips(proxy(clip_library))
    return _by_library[clip_library]


def prepare(clip_library: ClipLibrary, labels: list[int]) -> None:
    """Fill the cache, in this order. Run it in another process, and drawing need never wait for a bake."""
    for label in labels:
        BakedClips(clip_library)._add([label])


def _kept(path: Path, bake: Callable[[], Floats]) -> Floats:
    with suppress(*DAMAGE), path.open("rb") as file, np.load(file) as archive:
        return np.asarray(archive["rows"].reshape(_ROWS, CHANNELS))
    rows = bake().reshape(_ROWS, CHANNELS)
    _CACHE.keep(path, lambda draft: np.savez(draft, rows=rows))
    return rows
