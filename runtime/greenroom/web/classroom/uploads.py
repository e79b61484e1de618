"""A teacher's introductory video or picture. Its kind is told from its bytes, and its name is ours."""

import asyncio
import os
import re
import secrets
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVarTuple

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
_THREAD = ThreadPoolExecutor(1, "uploads")  # However many there are, they leave the other threads to lessons.
_Arguments = TypeVarTuple("_Arguments")


async def receive(body: StreamReader, folder: Path) -> Path:
    piece = await _read(body, _OPENING_BYTES)
    ending = next((ending for ending, opening in _OPENINGS.items() if re.match(opening, piece, re.DOTALL)), None)
    if ending is None or len(piece) < _OPENING_BYTES:
        raise GreenroomError(
            "Browsers cannot show that file. Choose an MP4 or WebM video, or a JPEG, PNG, GIF or WebP."
        )
    path, size = folder / f"{secrets.token_hex(8)}{ending}", 0
    try:
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        while piece:
            if (size := size + len(piece)) > limits.MEDIA_BYTES:
                raise GreenroomError(f"That file is over the limit of {limits.MEDIA_BYTES // 2**20} MiB.")
            await _in_turn(_append, path, piece)
            piece = await _read(body, _PIECE_BYTES)
        if ending == ".jpg":
            await _in_turn(_keep_only_pixels, path)
        elif ending in (".mp4", ".webm"):
            await _in_turn(check_video, path)
    except (OSError, GreenroomError) as error:
        await discard(path)
        if isinstance(error, OSError):
            raise GreenroomError(f"The file was not saved: {error.strerror or 'the upload was cut off'}.") from None
        raise GreenroomError(str(error).replace(f"{path}:", "That file")) from None
    return path


async def discard(path: Path) -> None:
    await asyncio.gather(asyncio.to_thread(path.unlink), return_exceptions=True)


async def _read(body: StreamReader, size: int) -> bytes:
    """Less only at the end."""
    try:
        return await body.readexactly(size)
    except asyncio.IncompleteReadError as end:
        return end.partial


async def _in_turn(work: Callable[[*_Arguments], object], *arguments: *_Arguments) -> None:
    await asyncio.get_running_loop().run_in_executor(_THREAD, work, *arguments)


def _append(path: Path, piece: bytes) -> None:
    """Each piece is flushed, or the next line to be saved might wait for the whole file."""
    if shutil.disk_usage(path.parent).free - len(piece) < limits.KEPT_FREE_BYTES:
        raise GreenroomError("The server's disk has no space for that file. What is left is kept for pupils' lines.")
    with path.open("ab") as file:
        file.write(piece)
        file.flush()
        os.fsync(file.fileno())


def _keep_only_pixels(path: Path) -> None:
    """A photograph may say where it was taken."""
    image = read_picture(path)
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    image.info.clear()
    image.save(path, "JPEG", quality=88)
