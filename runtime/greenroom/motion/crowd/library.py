"""The baked tables of one repertoire. Each emotion is baked when it is first shown, and kept on disk."""

import hashlib
import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from weakref import WeakKeyDictionary, proxy

import numpy as np

from greenroom.content import paths
from greenroom.content.arrays import Floats, Ints
from greenroom.content.errors import GreenroomError
from greenroom.content.files import replacing
from greenroom.motion.crowd import baking
from greenroom.motion.crowd.acting import TAKES
from greenroom.motion.crowd.baking import BUILDS, CHANNELS, FPS, FRAMES
from greenroom.motion.repertoire import Repertoire

_ROWS = len(BUILDS) * TAKES * FRAMES
_MOST_FILES = 64
_DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)


class Library:
    def __init__(self, repertoire: Repertoire) -> None:
        self._repertoire = repertoire
        self._slots = np.full(len(repertoire.expressions), -1)
        self._rows = np.empty((0, CHANNELS), np.float32)
        self._lock = threading.Lock()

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

    def _add(self, labels: list[int]) -> None:
        with self._lock:
            labels = [label for label in labels if self._slots[label] < 0]
            tables = [_kept(self._path(each), partial(baking.bake_takes, self._repertoire, each)) for each in labels]
            first, self._rows = len(self._rows) // _ROWS, np.concatenate([self._rows, *tables])
            self._slots[labels] = first + np.arange(len(labels))

    def _path(self, label: int) -> Path:
        repertoire = self._repertoire
        clips = [repertoire.clips[repertoire.names[clip]] for clip in baking.clips_for(repertoire, label).flat]
        manner = label, repertoire.arousal[label], repertoire.expressions[label].tolist()
        key = hashlib.sha256(_code_digest() + repr((manner, clips)).encode()).hexdigest()
        return paths.cache_folder() / "crowds" / f"{key[:32]}.npz"


_libraries: "WeakKeyDictionary[Repertoire, Library]" = WeakKeyDictionary()


def library_of(repertoire: Repertoire) -> Library:
    """It serves for as long as the caller keeps the repertoire."""
    if repertoire not in _libraries:
        _libraries[repertoire] = Library(proxy(repertoire))
    return _libraries[repertoire]


@cache
def _code_digest() -> bytes:
    shapes = [paths.ANIMATIONS / "hands.toml", *paths.CHARACTERS.glob("wardrobe/*.toml")]
    files = [*sorted(Path(__file__).parents[1].rglob("*.py")), *sorted(shapes)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def _kept(path: Path, bake: Callable[[], Floats]) -> Floats:
    """A cache that is damaged or cannot be written only costs time."""
    with suppress(*_DAMAGE), path.open("rb") as file, np.load(file) as archive:
        return np.asarray(archive["rows"].reshape(_ROWS, CHANNELS))
    rows = bake().reshape(_ROWS, CHANNELS)
    with suppress(OSError, GreenroomError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, rows=rows)
        for oldest in sorted(path.parent.glob("*.npz"), key=lambda each: each.stat().st_mtime)[:-_MOST_FILES]:
            oldest.unlink()
    return rows
