"""Pictures, videos and avatars chosen in the browser. They arrive in pieces, and join the scene's folder."""

import filecmp
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from pydantic import Field

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import replacing
from greenroom.base.schema import Name, Schema, Text
from greenroom.content.imported_files import FBX_ADVICE
from greenroom.content.scenes.role_cards import MEDIA_TYPES
from greenroom.web.common.video_formats import check_video
from greenroom.web.studio.saving import free_stem

# By the key that names the file: its folder, its endings and its limit.
KINDS = {
    "media": ("media", tuple(MEDIA_TYPES), limits.MEDIA_BYTES),
    "avatar": ("avatars", (".vrm", ".glb"), limits.GLTF_BYTES),
}
_LONGEST_STEM = 60


class Piece(Schema):
    """What one piece of an upload belongs to. `size` is the whole file's, and `at` is the piece's offset in it."""

    key: Literal["media", "avatar"]
    character: Name | None = None
    name: Text
    size: Annotated[int, Field(ge=0)]
    at: int


class Inbox:
    """A temporary folder in which the pieces of an upload are put together. It holds one file at a time."""

    def __init__(self) -> None:
        self._folder: TemporaryDirectory[str] | None = None
        self._expected: Piece | None = None

    def take(self, piece: Piece, data: bytes) -> Path | None:
        """The whole file, once this is its last piece."""
        _, endings, limit = KINDS[piece.key]
        if piece.key == "avatar" and _ending(piece) == ".fbx":
            raise GreenroomError(f"{quote(piece.name)} {FBX_ADVICE}")
        if _ending(piece) not in endings:
            raise GreenroomError(f"{quote(piece.name)} cannot be used here; choose one of {', '.join(endings)}")
        if not 0 < piece.size <= limit:
            raise GreenroomError(f"{quote(piece.name)} is empty, or larger than the limit of {limit // 2**20} MiB")
        if (piece.at and piece != self._expected) or piece.at + len(data) > piece.size:
            raise GreenroomError(f"{quote(piece.name)} did not arrive whole; choose it again")
        try:
            self._folder = self._folder or TemporaryDirectory(prefix="greenroom-")
            with (path := Path(self._folder.name, "upload")).open("ab" if piece.at else "wb") as file:
                file.write(data)
        except OSError as error:
            raise GreenroomError(f"{quote(piece.name)} cannot be stored: {error.strerror}") from None
        self._expected = piece.model_copy(update={"at": piece.at + len(data)})
        return path if self._expected.at == piece.size else None

    def empty(self) -> None:
        if self._folder:
            self._folder.cleanup()
        self._folder = self._expected = None


@contextmanager
def stored(upload: Path, piece: Piece, folder: Path) -> Iterator[str]:
    """Yields the file's name from `folder`. It replaces nothing, and stays only if the block succeeds."""
    shelf, ending = folder / KINDS[piece.key][0], _ending(piece)
    if MEDIA_TYPES.get(ending, "").startswith("video/"):
        true_ending = check_video(upload)
        if MEDIA_TYPES[true_ending] != MEDIA_TYPES[ending]:  # It would be served as what its ending says.
            ending = true_ending
    stem = re.sub(r"[^\w-]+", "_", PureWindowsPath(piece.name).stem)[:_LONGEST_STEM]
    for there in (folder / (stem + ending), shelf / (stem + ending)):
        if _is_same(upload, there):
            yield there.relative_to(folder).as_posix()
            return
    path = shelf / (free_stem(shelf, stem, [ending]) + ending)
    with suppress(OSError):  # Writing the file reports why.
        shelf.mkdir(exist_ok=True)
    with replacing(path) as draft:
        shutil.copyfile(upload, draft)
    try:
        yield path.relative_to(folder).as_posix()
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _ending(piece: Piece) -> str:
    return PureWindowsPath(piece.name).suffix.lower()


def _is_same(upload: Path, other: Path) -> bool:
    try:
        filecmp.clear_cache()
        return filecmp.cmp(upload, other, shallow=False)
    except OSError:
        return False
