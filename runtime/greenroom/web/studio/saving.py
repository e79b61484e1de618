"""Writing a scene's files whole or not at all."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from greenroom.base.errors import GreenroomError
from greenroom.base.files import is_reserved, replacing


def write_over(path: Path, data: bytes) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise GreenroomError(f"{path}: is read-only; allow writing, or save a copy")
    with replacing(path) as draft:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)


def free_stem(folder: Path, stem: str, endings: list[str]) -> str:
    """`stem`, with a number if it takes that for no file to have it with any of the endings."""
    stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1 + is_reserved(stem)))
    return next(each for each in stems if not any(os.path.lexists(folder / (each + end)) for end in endings))


def write_new(files: Mapping[Path, bytes]) -> None:
    with _reserved(list(files)):
        for path, data in files.items():
            write_over(path, data)


@contextmanager
def _reserved(paths: list[Path]) -> Iterator[None]:
    made = []
    try:
        for path in paths:
            try:
                path.touch(exist_ok=False)
            except OSError as error:
                raise GreenroomError(f"{path}: cannot be written: {error.strerror}") from None
            made.append(path)
        yield
    except BaseException:
        for path in made:
            path.unlink(missing_ok=True)
        raise
