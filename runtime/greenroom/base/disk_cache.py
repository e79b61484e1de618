"""Files that only save time. One that is damaged or cannot be written is made again."""

import hashlib
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from greenroom.base import paths
from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing

DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)  # What reading one may raise.

_PACKAGE = Path(__file__).parents[1]
# Parsing a hundred modules properly would add a quarter of a second to every start.
_IMPORT = re.compile(r"from (greenroom[\w.]*) import (\([^)]*\)|.*)")


@dataclass
class DiskCache:
    """One kind of file in the user's cache folder. A change to the code or content that makes them renames them all."""

    folder: str
    ending: str
    most_files: int  # The oldest go first.
    maker: str | None  # The module that makes the files, by name, or None if a recipe covers the code too.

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
        if self.maker is None:
            return b""
        content = [path for folder in (paths.ANIMATIONS, paths.CHARACTERS) for path in folder.rglob("*.toml")]
        files = sorted([*source_files(self.maker), *content])
        return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


def source_files(module: str) -> set[Path]:
    """The module's file, and those of all our modules that it imports, directly or not."""
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        path = _PACKAGE.parent.joinpath(*waiting.pop().split(".")).with_suffix(".py")
        if path not in found and path.is_file():
            found.add(path)
            for origin, names in _IMPORT.findall(path.read_text("utf-8")):
                waiting += [origin, *(f"{origin}.{name}" for name in re.findall(r"\b[a-z]\w*", names))]
    if not found:
        raise ModuleNotFoundError(module)
    return found
