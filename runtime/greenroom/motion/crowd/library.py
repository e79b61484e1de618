"""The baked tables of one repertoire. Each emotion is baked when it is first shown, and kept on disk."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from weakref import WeakKeyDictionary, proxy

import numpy as np

from greenroom.content import paths
from greenroom.content.arrays import Floats, Ints
from greenroom.content.disk_cache import DAMAGE, DiskCache
from greenroom.content.wardrobe import WARDROBE
from greenroom.motion.crowd import baking
from greenroom.motion.crowd.acting import TAKES
from greenroom.motion.crowd.baking import BUILDS, CHANNELS, FPS, FRAMES
from greenroom.motion.repertoire import Repertoire

_ROWS = len(BUILDS) * TAKES * FRAMES
_SHAPES = (paths.ANIMATIONS / "hands.toml", *WARDROBE.glob("*.toml"))
_CACHE = DiskCache("crowds", ".npz", 64, code=("motion/**/*.py",), content=_SHAPES)


class Library:
    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        self._slots = np.full(len(repertoire.expressions), -1)
        self._rows = np.empty((0, CHANNELS), np.float32)
        self._lock = threading.Lock()
        self._paths: dict[int, Path] = {}  # The window asks every frame.

    @cached_property
    def strides(self) -> Floats:
        return baking.bake_strides(self._repertoire)

    def sample(self, label: Ints, build: Ints, take: Ints, elapsed: Floats) -> Floats:
        """(n, CHANNELS)."""
        if (missing := self._slots[label] < 0).any():
            self._add(np.unique(label[missing]).tolist())
        moment = np.minimum(elapsed * FPS, FRAMES - 1.001)
        frame = moment.astype(int)
        row = self._slots[label] * _ROWS + (build * TAKES + take) * FRAMES + frame
        values, change = self._rows.take(row, 0), self._rows.take(row + 1, 0)
        change -= values
        change *= (moment - frame).astype(np.float32)[:, None]
        values += change
        return np.asarray(values)

    def missing(self, labels: list[int]) -> list[int]:
        """Those that `sample` would first have to bake."""
        unread = [label for label in labels if self._slots[label] < 0]
        with suppress(OSError):
            return [label for label in unread if not self._path(label).is_file()]
        return unread

    def _add(self, labels: list[int]) -> None:
        with self._lock:
            labels = [label for label in labels if self._slots[label] < 0]
            tables = [_kept(self._path(each), partial(baking.bake_takes, self._repertoire, each)) for each in labels]
            first, self._rows = len(self._rows) // _ROWS, np.concatenate([self._rows, *tables])
            self._slots[labels] = first + np.arange(len(labels))

    def _path(self, label: int) -> Path:
        if label not in self._paths:
            repertoire = self._repertoire
            clips = [repertoire.clips[repertoire.names[clip]] for clip in baking.clips_for(repertoire, label).flat]
            manner = label, repertoire.arousal[label], repertoire.expressions[label].tolist()
            self._paths[label] = _CACHE.path(repr((manner, clips)))
        return self._paths[label]


_libraries: "WeakKeyDictionary[Repertoire, Library]" = WeakKeyDictionary()


def library_of(repertoire: Repertoire) -> Library:
    """It serves for as long as the caller keeps the repertoire."""
    if repertoire not in _libraries:
        _libraries[repertoire] = Library(proxy(repertoire))
    return _libraries[repertoire]


def prepare(repertoire: Repertoire, labels: list[int]) -> None:
    """Fill the cache, in this order. Run it in another process, and drawing need never wait for a bake."""
    for label in labels:
        Library(repertoire)._add([label])


def _kept(path: Path, bake: Callable[[], Floats]) -> Floats:
    with suppress(*DAMAGE), path.open("rb") as file, np.load(file) as archive:
        return np.asarray(archive["rows"].reshape(_ROWS, CHANNELS))
    rows = bake().reshape(_ROWS, CHANNELS)
    _CACHE.keep(path, lambda draft: np.savez(draft, rows=rows))
    return rows
