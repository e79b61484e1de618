"""Files that only save time. One that is damaged or cannot be written is made again."""

import hashlib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from greenroom.content import paths
from greenroom.content.errors import GreenroomError
from greenroom.content.files import replacing

DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)  # What reading one may raise.

_PACKAGE = Path(__file__).parents[1]


@dataclass
class DiskCache:
    folder: str
    ending: str
    most_files: int  # The oldest go first.
    code: tuple[str, ...]  # Patterns within the package. A change to one of those files renames every entry,
    content: tuple[Path, ...] = ()  # as does a change to one of these.

    def path(self, recipe: str) -> Path:
        """Where the thing that `recipe` fully describes is kept, if it has been made."""
        key = hashlib.sha256(self._version + recipe.encode()).hexdigest()
        return paths.cache_folder() / self.folder / f"{key[:32]}{self.ending}"

    def keep(self, path: Path, write: Callable[[Path], object]) -> bool:
        """False if the disk would not take it."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                write(draft)
        except (OSError, GreenroomError):
            return False
        with suppress(OSError):  # Another process may be tidying too.
            by_age = sorted(path.parent.glob(f"*{self.ending}"), key=lambda each: each.stat().st_mtime)
            for oldest in by_age[: -self.most_files]:
                oldest.unlink()
        return True

    @cached_property
    def _version(self) -> bytes:
        files = [*(path for pattern in self.code for path in _PACKAGE.glob(pattern)), *self.content]
        return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).digest()
