"""Reading and writing users' files, however their editor saved them."""

import codecs
import os
import re
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = (
    (b"{\\rtf", "rich text (RTF)"),
    (b"PK\x03\x04", "a word processor's or spreadsheet's own file, or a ZIP archive"),
    (b"\xd0\xcf\x11\xe0", "a Word or Excel file"),
    (b"%PDF-", "a PDF"),
)
# What other old encodings look like when read as Windows-1252, and western text does not.
_GARBLED = re.compile(
    r"[À-ÿ]{5,20}|\b[À-ÿ]{3,4}\b"  # a word of Cyrillic, Greek or Hebrew
    r"|(?:[\u201a\u0192\xa1-\xbf][À-ÿ\xa1-\xbf]){3,10}"  # Japanese, Chinese or Korean
    r"|[a-z][À-ÖØ-ÞŠŒŽŸ](?![a-z]{3})|\bIÕ"  # Mac Roman's accents and apostrophes
    r"|[a-zA-Z][\u201a\u0192\u201e\u2020\u2021\u02c6\u2030£¤¥±³¹¾¿][a-z]"  # DOS, or central European
)
_PATIENCE = (0.05, 0.2, 0.5) if os.name == "nt" else ()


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

    With `legacy`, for prose and spreadsheets, it may also be Windows-1252, or UTF-16 with no mark.
    """
    data = read_bytes(path, limit)
    if document := next((kind for opening, kind in _DOCUMENTS if data.startswith(opening)), None):
        raise GreenroomError(f"{path}: is {document}, not plain text; save it as UTF-8 text, or a sheet as CSV")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), _guess(data) if legacy else "utf-8-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise GreenroomError(f"{path}, line {line}: is not valid Unicode text; save the file as UTF-8") from None
    if "\0" in text:
        raise GreenroomError(f"{path}: is not a text file, or is UTF-16 without a byte-order mark; save it as UTF-8")
    # A line's end that was converted twice has two returns, and a DOS file may end with Ctrl-Z.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if encoding == "cp1252" and (garbled := _GARBLED.search(text)):
        line = text.count("\n", 0, garbled.start()) + 1
        reads = f"is neither Unicode nor Windows-1252, in which it would read {quote(garbled[0])}"
        raise GreenroomError(f"{path}, line {line}: {reads}; save the file as UTF-8")
    return text


def _guess(data: bytes) -> str:
    start = data[:2000]
    if start.count(0) > len(start) / 4:
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    # UTF-8 that is damaged in one place still has sound sequences elsewhere, and must not be misread as another code.
    return "cp1252" if data.decode(errors="ignore").isascii() else "utf-8-sig"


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
