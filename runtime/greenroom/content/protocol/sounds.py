"""The sound that a line brings with it, as a WAV file in base64."""

import base64
import hashlib
import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from greenroom.base.errors import GreenroomError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_MEASURING_RATE = 48_000


@dataclass(frozen=True, slots=True)
class Sound:
    """A WAV file that is known to decode."""

    wav: bytes = field(repr=False, compare=False)
    seconds: float
    key: str  # The same for the same bytes.

    def samples(self, rate: int) -> "NDArray[np.float32]":
        """In one channel, from -1 to 1."""
        return _decoded(self.wav, rate)


def sound_of(wav: bytes) -> Sound:
    return Sound(wav, len(_decoded(wav, _MEASURING_RATE)) / _MEASURING_RATE, hashlib.sha256(wav).hexdigest()[:24])


def _decoded(wav: bytes, rate: int) -> "NDArray[np.float32]":
    import av  # Loaded late, so that a command that only checks events starts at once.
    import numpy as np

    resampler = av.AudioResampler("flt", "mono", rate)
    try:
        with av.open(io.BytesIO(wav), "r", format="wav") as file:
            frames = [each for frame in [*file.decode(audio=0), None] for each in resampler.resample(frame)]
    except av.FFmpegError:
        raise GreenroomError("is not a WAV file, or is damaged") from None
    return np.concatenate([np.zeros(0, np.float32), *(frame.to_ndarray()[0] for frame in frames)], dtype=np.float32)


def from_base64(given: object) -> Sound:
    if isinstance(given, Sound):
        return given
    try:
        wav = base64.b64decode(given if isinstance(given, str) else "?", validate=True)
    except ValueError:
        raise ValueError("should be a WAV file, written in base64") from None
    return sound_of(wav)


def to_base64(sound: Sound) -> str:
    return base64.b64encode(sound.wav).decode()


Audio = Annotated[
    Sound,
    PlainValidator(from_base64),
    PlainSerializer(to_base64),
    WithJsonSchema({"type": "string", "contentEncoding": "base64", "contentMediaType": "audio/wav"}),
]
