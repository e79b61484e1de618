"""What runs in the process that draws `Stage.picture`. Importing it loads no Panda3D, so the host may."""

import logging
import pickle
from dataclasses import replace
from functools import cache, lru_cache
from logging.handlers import QueueHandler
from queue import SimpleQueue
from typing import TYPE_CHECKING

from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.frame import Frame

if TYPE_CHECKING:
    from greenroom.view.offscreen.renderer import Renderer

_MOST_RENDERERS = 8
_MOST_PIXELS = 10_000_000  # over those that are kept, each of which takes about 50 bytes

_renderers: dict[tuple[int, Size], "Renderer"] = {}  # by stage and size, with the latest used last
_read_clips = lru_cache(maxsize=2)(pickle.loads)  # Both ends of the pipe are this program.


def draw(stage: int, size: Size, frame: Frame, crowd_clips: bytes) -> tuple[bytes, list[str]]:
    """The picture's RGB pixels, and any warnings. A crowd's clip library comes pickled, apart from the frame."""
    from greenroom.view.offscreen.renderer import Renderer

    _warnings()
    if frame.crowd:
        frame = replace(frame, crowd=replace(frame.crowd, clip_library=_read_clips(crowd_clips)))
    renderer = _renderers.pop((stage, size), None)
    if renderer is None:
        _make_room(size)
        renderer = Renderer(size, live=True)
    try:
        pixels = renderer.draw(frame).tobytes()
    except Exception:
        renderer.close()
        raise
    _renderers[stage, size] = renderer
    return pixels, new_warnings()


def new_warnings() -> list[str]:
    """Those logged in this process since the last call."""
    return [_warnings().get().getMessage() for _ in range(_warnings().qsize())]


def forget(stage: int) -> None:
    for key in [key for key in _renderers if key[0] == stage]:
        _renderers.pop(key).close()


def _make_room(size: Size) -> None:
    while _renderers and (
        len(_renderers) >= _MOST_RENDERERS
        or sum(width * height for _, (width, height) in _renderers) + size[0] * size[1] > _MOST_PIXELS
    ):
        _renderers.pop(next(iter(_renderers))).close()


@cache
def _warnings() -> SimpleQueue[logging.LogRecord]:
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.getLogger("greenroom").addHandler(QueueHandler(records))
    return records
