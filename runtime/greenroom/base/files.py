"""Reading and writing users' files, however their editor saved them."""

import logging
import os
import re
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError

log = logging.getLogger("greenroom")

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
# Given every encoding that it knows, chardet misreads short western files.
_CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030")
_LEGACY = (*_UNICODE, "utf-16-le", "utf-16-be", *_CODE_PAGES)
_DOCUMENTS = (
    (b"{\\rtf", "rich text (RTF)"),
    (b"PK\x03\x04", "a word processor's or spreadsheet's own file, or a ZIP archive"),
    (b"\xd0\xcf\x11\xe0", "a Word or Excel file"),
    (b"%PDF-", "a PDF"),
)
_PATIENCE = (0.05, 0.2, 0.5) if os.name == "nt" else ()

_warned: set[tuple[str, int]] = set()  # One command may read a file several times.


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError as error:
        raise GreenroomError(f"{path}: cannot be read: {error.strerror}{_near_name(path)}") from None
    except (OSError, ValueError) as error:
        raise GreenroomError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise GreenroomError(f"{path}: is larger than the limit of {limit // 2**20} MiB")
    return data


def _near_name(path: Path) -> str:
    """Windows hides endings, and it and macOS overlook differences of case and of how accents are stored."""

    def plain(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    if re.search("[\t\n\r]", str(path)):
        return "; write a path with / in place of \\"
    with suppress(OSError):
        missing = next(each for each in (*reversed(path.parents), path) if not os.path.lexists(each) or each == path)
        for other in missing.parent.iterdir():
            if other.name != missing.name and plain(missing.name) in (plain(other.name), plain(other.stem)):
                alike = unicodedata.normalize("NFC", other.name) == unicodedata.normalize("NFC", missing.name)
                return f"; did you mean {other.name!r}?" + " Its accents are stored differently; rename it" * alike
    return ""


def read_text(path: Path, limit: int = limits.FILE_BYTES, legacy: bool = False) -> str:
    """The file's text with plain newlines. It is UTF-8, or whatever its byte-order mark says.

    With `legacy`, for prose and spreadsheets, it may also be UTF-16 with no mark, or in an old code page. Code pages
    cannot be told apart for certain, so a warning is logged.
    """
    return decode_text(read_bytes(path, limit), path, legacy)


def decode_text(data: bytes, path: Path, legacy: bool = False) -> str:
    """As `read_text`, for bytes that came from within the file at `path`."""
    if document := next((kind for opening, kind in _DOCUMENTS if data.startswith(opening)), None):
        raise GreenroomError(f"{path}: is {document}, not plain text; save it as UTF-8 text, or a sheet as CSV")
    encoding = _encoding(data, _LEGACY if legacy else _UNICODE)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GreenroomError(f"{path}, line {line}: is not valid Unicode text; save the file as UTF-8") from None
    if "\0" in text:
        raise GreenroomError(f"{path}: is not a text file, or is UTF-16 without a byte-order mark; save it as UTF-8")
    if not encoding.lower().startswith("utf") and (version := (os.path.realpath(path), hash(data))) not in _warned:
        _warned.add(version)
        taken = f"is not Unicode, so it was read as {encoding}, and some letters may be wrong"
        log.warning("%s: %s; save the file as UTF-8", path, taken)
    # A line's end that was converted twice has two returns, and a DOS file may end with Ctrl-Z.
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def _encoding(data: bytes, allowed: tuple[str, ...]) -> str:
    """Plain UTF-8 does not wait for chardet to load. If nothing fits, decoding as UTF-8 finds the line at fault."""
    with suppress(UnicodeDecodeError):
        if "\0" not in data.decode():
            return "utf-8-sig"
    import chardet

    return chardet.detect(data, include_encodings=allowed, no_match_encoding=None)["encoding"] or "utf-8-sig"


def is_reserved(stem: str) -> bool:
    """Windows takes these for devices, whatever the ending, and a folder may be moved there."""
    return bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[0-9\xb9\xb2\xb3]", stem, re.IGNORECASE))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GreenroomError(f"{folder}: cannot be made a folder ({error.strerror}); give another") from None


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
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        reason = error.strerror if path.parent.is_dir() else f"there is no folder {path.parent}"
        raise GreenroomError(f"{path}: cannot be written: {reason or error}") from None


def _replace(draft: Path, target: Path) -> None:
    """Windows replaces no file that is open, and a virus scanner or a watching stage opens one for a moment."""
    for seconds in _PATIENCE:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    try:
        draft.replace(target)
    except PermissionError as error:
        raise PermissionError(error.errno, f"{error.strerror}; if another program has it open, close it") from None
