"""Writing pictures, and sound, as an MP4 that plays everywhere."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from greenroom.stage.frames.resampling import SAMPLE_RATE
from greenroom.view.offscreen.audio_track import Mixer

_BT709 = 1  # FFmpeg's number for the primaries, the transfer curve and the matrix alike.
_AUDIO_BITS_PER_SECOND = 64_000
_MOST_WAITING = 3  # pictures


def write_mp4(
    path: Path, pictures: Iterable[Image.Image], size: tuple[int, int], fps: float, mixer: Mixer | None = None
) -> None:
    """`size` is even."""
    rate = Fraction(fps).limit_denominator(1001)
    with encoding(), av.open(str(path.absolute()), "w", "mp4", options={"movflags": "+faststart"}) as file:
        video = file.add_stream("libx264", rate, options={"crf": "18", "preset": "veryfast"})
        assert isinstance(video, av.VideoStream)
        video.width, video.height, video.pix_fmt = *size, "yuv420p"
        codec = video.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        audio = None
        if mixer:
            audio = file.add_stream("aac", SAMPLE_RATE, layout="mono", bit_rate=_AUDIO_BITS_PER_SECOND)

        def encode(number: int, picture: Image.Image) -> None:
            frame = frame_of(picture).reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
            frame.pts, frame.time_base = number, 1 / rate
            file.mux(video.encode(frame))
            if mixer and audio:
                first = mixer.position
                samples = mixer.read_to(round((number + 1) / rate * SAMPLE_RATE))
                sound = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
                sound.sample_rate, sound.pts, sound.time_base = SAMPLE_RATE, first, Fraction(1, SAMPLE_RATE)
                file.mux(audio.encode(sound))

        _on_another_thread(encode, pictures)
        file.mux(video.encode())
        if audio:
            file.mux(audio.encode())


def _on_another_thread(encode: Callable[[int, Image.Image], None], pictures: Iterable[Image.Image]) -> None:
    """In order, while the next pictures are drawn. The thread has finished by the time that this returns or raises."""
    with ThreadPoolExecutor(1, "encoder") as thread:
        waiting: deque[Future[None]] = deque()
        for number, picture in enumerate(pictures):
            waiting.append(thread.submit(encode, number, picture))
            if len(waiting) > _MOST_WAITING:
                waiting.popleft().result()
        for each in waiting:
            each.result()


def frame_of(picture: Image.Image | NDArray[Any]) -> av.VideoFrame:
    return av.VideoFrame.from_ndarray(np.asarray(picture), format="rgb24")


@contextmanager
def encoding() -> Iterator[None]:
    """Only some of FFmpeg's errors are the system's, which whoever opened the file reports."""
    try:
        yield
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from None
