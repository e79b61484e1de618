"""A teacher's introductory video or picture. Its kind is told from its bytes, and its name is ours."""

import asyncio
import re
import secrets
from pathlib import Path

from aiohttp import StreamReader

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.pictures import read_picture
from greenroom.web.common.video_formats import WEBM_OPENING, check_video

_OPENINGS = {
    ".png": rb"\x89PNG\r\n",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8[79]a",
    ".webp": rb"RIFF.{4}WEBP",
    ".webm": WEBM_OPENING,
    ".mp4": rb".{4}ftyp(?!hei|mif|avi)",
}
_OPENING_BYTES = 16
_PIECE_BYTES = 1024 * 1024
_PICTURE_SIDE = 2048


async def receive(body: StreamReader, folder: Path) -> Path:
    try:
        piece = await body.readexactly(_OPENING_BYTES)
    except asyncio.IncompleteReadError:
        piece = b""
    ending = next((ending for ending, opening in _OPENINGS.items() if re.match(opening, piece, re.DOTALL)), None)
    if ending is None:
        raise GreenroomError(
            "Browsers cannot show that file. Choose an MP4 or WebM video, or a JPEG, PNG, GIF or WebP."
        )
    path, size = folder / f"{secrets.token_hex(8)}{ending}", 0
    try:
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        while piece:
            if (size := size + len(piece)) > limits.MEDIA_BYTES:
                raise GreenroomError(f"That file is over the limit of {limits.MEDIA_BYTES // 2**20} MiB.")
            await asyncio.to_thread(_append, path, piece)
            piece = await body.read(_PIECE_BYTES)
        if ending == ".jpg":
            await asyncio.to_thread(_keep_only_pixels, path)
        elif ending in (".mp4", ".webm"):
            await asyncio.to_thread(check_video, path)
    except (OSError, GreenroomError) as error:
        await discard(path)
        if isinstance(error, OSError):
            raise GreenroomError(f"The file was not saved: {error.strerror or 'the upload was cut off'}.") from None
        raise GreenroomError(str(error).replace(f"{path}:", "That file")) from None
    return path


async def discard(path: Path) -> None:
    await asyncio.gather(asyncio.to_thread(path.unlink), return_exceptions=True)


def _append(path: Path, piece: bytes) -> None:
    with path.open("ab") as file:
        file.write(piece)


def _keep_only_pixels(path: Path) -> None:
    """A photograph may say where it was taken."""
    image = read_picture(path)
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    image.info.clear()
    image.save(path, "JPEG", quality=88)
