"""The sound that a line brings with it: a WAV file, in base64 or beside a script."""

import base64
import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import read_bytes
from greenroom.content.protocol.wav_files import Wav

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SHORTEST_MESSAGE = len('{"type":"say","character":"a","audio":""}')
_LONGEST_AUDIO = limits.AUDIO_MESSAGE_BYTES - _SHORTEST_MESSAGE  # characters
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_SHORTEST_RESAMPLED = 256  # samples; the resampler gives nothing for fewer than its filter's length


@dataclass(frozen=True, slots=True)
class Sound:
    """A WAV file that is known to decode, with a plain header whatever it came with."""

    wav: bytes = field(repr=False, compare=False)
    seconds: float
    key: str  # The same for the same samples.

    def samples(self, rate: int) -> "NDArray[np.float32]":
        """In one channel, from -1 to 1."""
        wav = Wav.read(self.wav)
        return wav.samples() if wav.rate == rate else _resampled(wav, rate)


def sound_of(file: bytes) -> Sound:
    wav = Wav.read(file)
    wav.check_samples()
    plain = wav.plain_file()
    return Sound(plain, wav.seconds, hashlib.sha256(plain).hexdigest()[:24])


def read_sound(path: Path) -> Sound:
    """A recording will hold it as `audio`, so it can be no larger than that."""
    # Reading a pipe could wait for ever. Unlike Path's methods, these never raise.
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise GreenroomError(f"{path}: is not a plain file")
    file = read_bytes(path, limits.AUDIO_FILE_BYTES)
    try:
        sound = sound_of(file)
    except GreenroomError as error:
        raise GreenroomError(f"{path}: {error}") from None
    if len(sound.wav) > _LONGEST_AUDIO // 4 * 3:
        raise GreenroomError(f"{path}: is larger than the limit of {limits.AUDIO_FILE_BYTES // 2**20} MiB")
    return sound


def from_base64(given: object) -> Sound:
    if isinstance(given, Sound):
        return given
    if not isinstance(given, str):
        raise ValueError("should be a WAV file, written in base64 as text")
    if len(given) > _LONGEST_AUDIO:
        limit = f"the limit of {limits.AUDIO_MESSAGE_BYTES // 2**20} MiB"
        raise ValueError(f"makes the message longer than {limit}; send the sound in pieces, with `more`")
    if given[:5].lower() == "data:":
        given = given.partition(",")[2]
    letters = given.encode(errors="replace").translate(_URL_SAFE, b" \t\r\n").rstrip(b"=")
    try:
        file = base64.b64decode(letters + b"=" * (-len(letters) % 4), validate=True)
    except ValueError:
        raise ValueError(f"is not valid base64{_likely_cause(given)}") from None
    return sound_of(file)


def to_base64(sound: Sound) -> str:
    return base64.b64encode(sound.wav).decode()


def _likely_cause(given: str) -> str:
    if given[-4:].lower() == ".wav":
        return f": {quote(given)} is a file's name, which only a script can give, as `audio_file`"
    if given.startswith("b'"):
        return ": it is how Python prints bytes; call .decode() on them"
    return "; it should be a whole WAV file, written in base64"


def _resampled(wav: Wav, rate: int) -> "NDArray[np.float32]":
    import av  # Loaded late, so that a command that only checks events starts at once.
    import numpy as np

    samples = wav.samples()
    padded = np.pad(samples, (0, max(_SHORTEST_RESAMPLED - len(samples), 0)), "edge")
    frame = av.AudioFrame.from_ndarray(padded[None], format="flt", layout="mono")
    frame.sample_rate, resampler = wav.rate, av.AudioResampler("flt", "mono", rate)
    pieces = [each.to_ndarray()[0] for each in (*resampler.resample(frame), *resampler.resample(None))]
    return np.concatenate(pieces, dtype=np.float32)[: round(wav.seconds * rate)]


Audio = Annotated[
    Sound,
    PlainValidator(from_base64),
    PlainSerializer(to_base64),
    WithJsonSchema({"type": "string", "contentEncoding": "base64", "contentMediaType": "audio/wav"}),
]
