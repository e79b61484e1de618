"""ZIP archives, which Word files are too."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import read_bytes

_CHAT_NAMES = ("_chat.txt", "result.json")
_LIMIT = f"the limit of {limits.UNPACKED_BYTES // 2**20} MiB"


@contextmanager
def opened_archive(path: Path, kind: str) -> Iterator[zipfile.ZipFile]:
    """Its pictures and videos are never read, so the archive itself may be of any size."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except GreenroomError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError):
        if not path.is_file():
            read_bytes(path)  # It says why.
        fix = "save it again with no password, or as UTF-8 text"
        raise GreenroomError(f"{path}: is not {kind} that can be opened; {fix}") from None


def check_size(path: Path, members: list[zipfile.ZipInfo]) -> None:
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise GreenroomError(f"{path}: unpacks to more than {_LIMIT}; save a shorter part of it")


def unpack(path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_size(path, [member])
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others unpack with no bound.
        raise GreenroomError(f"{path}: is packed by an unusual method; unpack it, and give the file within")
    with archive.open(member) as file:
        return file.read(member.file_size)


def chat_in(path: Path, endings: tuple[str, ...]) -> tuple[str, bytes]:
    """The ending and the contents of the archive's one conversation."""
    with opened_archive(path, "a ZIP archive") as archive:
        named = ((PurePosixPath(member.filename), member) for member in archive.infolist())
        texts = [(name, member) for name, member in named if name.suffix.lower() in endings and name.name[0] != "."]
        chats = [each for each in texts if each[0].name in _CHAT_NAMES or "WhatsApp" in each[0].name] or texts
        if len(chats) != 1:
            among = f", such as {quote(chats[0][0].name)} and {quote(chats[1][0].name)}" if chats else ""
            fix = "unpack it, and give the one that you mean"
            raise GreenroomError(f"{path}: holds {len(chats) or 'no'} files that could be a conversation{among}; {fix}")
        return chats[0][0].suffix.lower(), unpack(path, archive, chats[0][1])
