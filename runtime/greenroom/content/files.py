"""Reading and writing users' files, however their editor saved them."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from greenroom.content import limits
from greenroom.content.errors import GreenroomError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise GreenroomError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise GreenroomError(f"{path}: is larger than the limit of {limit // 2**20} MiB")
    return data


def read_text(path: Path, limit: int = limits.FILE_BYTES, legacy: bool = False) -> str:
    """The file's text with plain newlines. It is UTF-8, or whatever its byte-order mark says.

    With `legacy`, for prose and spreadsheets, it may also be Windows-1252, or UTF-16 with no mark.
    """
    data = read_bytes(path, limit)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), _guess(data) if legacy else "utf-8-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GreenroomError(f"{path}, line {line}: is not valid Unicode text; save the file as UTF-8") from None
    if "\0" in text:
        raise GreenroomError(f"{path}: is not a text file, or is UTF-16 without a byte-order mark; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _guess(data: bytes) -> str:
    start = data[:2000]
    if start.count(0) > len(start) / 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    # UTF-8 that is damaged in one place still has sound sequences elsewhere, and must not be misread as another code.
    return "cp1252" if data.decode(errors="ignore").isascii() else "utf-8-sig"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only if the block succeeds.

    Enter it before long work: a place that cannot be written is reported at once.
    """
    if path.is_dir():
        raise GreenroomError(f"{path}: is a folder; give a file name")
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device is written in place.
        return
    target = Path(os.path.realpath(path))  # A link stays a link.
    draft = target.with_name(f".{path.stem[:100]}.{os.getpid()}.partial{path.suffix}")
    try:
        draft.touch()
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        reason = error.strerror if path.parent.is_dir() else f"there is no folder {path.parent}"
        raise GreenroomError(f"{path}: cannot be written: {reason or error}") from None
