"""Writing pictures as a looping GIF, with one palette for all of them so that nothing flickers."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import IO

import av
import numpy as np
from av.filter import Graph
from av.filter.context import FilterContext
from numpy.typing import NDArray
from PIL import Image

from greenroom.view.offscreen.video import encoding, frame_of

_HUNDREDTHS = Fraction(1, 100)  # A GIF's unit of time.
_UNNOTICED = 6  # of 255
# An ordered dither keeps still where the picture does, so only what moves is stored again.
_DITHER = "dither=bayer:bayer_scale=4:diff_mode=rectangle"


def write_gif(path: Path, pictures: Iterable[Image.Image], size: tuple[int, int], fps: float) -> None:
    """The palette needs every picture first, so they wait in a lossless temporary file, and not in memory."""
    with encoding(), tempfile.TemporaryFile() as spool:
        palette = _spool(spool, pictures, size)
        spool.seek(0)
        with av.open(spool, "r") as stored, av.open(str(path.absolute()), "w", "gif") as file:
            gif = file.add_stream("gif", 100)
            assert isinstance(gif, av.VideoStream)
            gif.width, gif.height, gif.pix_fmt = *size, "pal8"
            for number, frame in enumerate(_indexed(stored.decode(video=0), palette, size)):
                # Rounding each start, and not each delay, keeps a long GIF to time.
                start, end = round(number * 100 / fps), round((number + 1) * 100 / fps)
                frame.pts, frame.time_base = start, _HUNDREDTHS
                for packet in gif.encode(frame):
                    packet.duration = end - start
                    file.mux(packet)
            file.mux(gif.encode())


def _steadied(pictures: Iterable[Image.Image]) -> Iterator[NDArray[np.uint8]]:
    """A pixel keeps its colour until the change is worth storing."""
    shown = None
    for picture in map(np.asarray, pictures):
        if shown is not None:
            moved = np.abs(picture.astype(np.int16) - shown).max(axis=2, keepdims=True) > _UNNOTICED
            picture = np.where(moved, picture, shown)
        yield (shown := picture)


def _spool(spool: IO[bytes], pictures: Iterable[Image.Image], size: tuple[int, int]) -> av.VideoFrame:
    graph = Graph()
    source = _source(graph, size, "rgb24")
    graph.link_nodes(source, graph.add("palettegen", "stats_mode=full"), graph.add("buffersink")).configure()
    with av.open(spool, "w", "nut") as file:
        stream = file.add_stream("libx264rgb", 100, options={"qp": "0", "preset": "ultrafast"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = *size, "rgb24"
        for number, frame in enumerate(map(frame_of, _steadied(pictures))):
            frame.pts, frame.time_base = number, _HUNDREDTHS
            file.mux(stream.encode(frame))
            source.push(frame)
            with suppress(BlockingIOError):
                graph.pull()  # It gives nothing yet, but has to be asked before it lets the frame go.
        file.mux(stream.encode())
    source.push(None)
    return graph.vpull()


def _indexed(frames: Iterable[av.VideoFrame], palette: av.VideoFrame, size: tuple[int, int]) -> Iterator[av.VideoFrame]:
    graph = Graph()
    pictures, colours = _source(graph, size, "rgb24"), _source(graph, (16, 16), palette.format.name)
    mapping = graph.add("paletteuse", _DITHER)
    pictures.link_to(mapping, 0, 0)
    colours.link_to(mapping, 0, 1)
    graph.link_nodes(mapping, graph.add("buffersink")).configure()
    palette.pts = 0
    colours.push(palette)
    colours.push(None)
    for number, frame in enumerate(frames):
        picture = frame_of(frame.to_ndarray(format="rgb24"))
        picture.pts, picture.time_base = number, _HUNDREDTHS
        pictures.push(picture)
        yield from _drained(graph)
    pictures.push(None)
    yield from _drained(graph)


def _source(graph: Graph, size: tuple[int, int], layout: str) -> FilterContext:
    return graph.add("buffer", f"video_size={size[0]}x{size[1]}:pix_fmt={layout}:time_base=1/100:pixel_aspect=1/1")


def _drained(graph: Graph) -> Iterator[av.VideoFrame]:
    with suppress(BlockingIOError, EOFError):
        while True:
            yield graph.vpull()
