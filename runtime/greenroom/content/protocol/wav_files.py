"""Reading WAV files as programs write them, with an error that names the cause for any that cannot be read."""

import struct
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Self

from greenroom.base import limits
from greenroom.base.errors import GreenroomError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PCM, _FLOAT, _A_LAW, _MU_LAW, _EXTENSIBLE = 1, 3, 6, 7, 0xFFFE
_WIDTHS = {PCM: (1, 2, 3, 4), _FLOAT: (4, 8), _A_LAW: (1,), _MU_LAW: (1,)}  # bytes in a sample
_COMPRESSED = {2: "ADPCM", 0x11: "ADPCM", 0x31: "GSM", 0x50: "MPEG audio", 0x55: "MP3"}
_OTHER_FILES = (
    (0, (b"ID3", b"\xff\xfb", b"\xff\xfa", b"\xff\xf3", b"\xff\xf2", b"\xff\xe3"), "an MP3 file"),
    (0, (b"\xff\xf1", b"\xff\xf9"), "an AAC file"),
    (0, (b"OggS",), "an Ogg file"),
    (0, (b"fLaC",), "a FLAC file"),
    (0, (b"\x1a\x45\xdf\xa3",), "a WebM file"),
    (0, (b"FORM",), "an AIFF file"),
    (0, (b"RIFX",), "a big-endian RIFX file"),
    (4, (b"ftyp",), "an MP4 file"),
)
_ADVICE = "send a WAV file of PCM samples"
_HEADER = struct.Struct("<4sI4s4sIHHIIHH4sI")
_CHUNK, _FORMAT = struct.Struct("<4sI"), struct.Struct("<HHIIHH")
_FIRST_CHUNK, _SUBFORMAT = 12, 24  # bytes into the file, and into an extensible format
_UNKNOWN_SIZE = 0x7F00_0000  # A program that cannot go back to its header writes 0, or some size above this.
_MOST_CHUNKS = 1000
_MOST_OVERSHOOT = 16.0  # of full scale


@dataclass(frozen=True, slots=True)
class Wav:
    """The samples of a WAV file, and how they are coded."""

    coding: int
    channels: int
    rate: int
    width: int  # bytes in a sample
    data: memoryview

    @classmethod
    def read(cls, file: bytes) -> Self:
        _check_kind(file)
        chunks = _chunks(file)
        if b"fmt " not in chunks:
            raise GreenroomError("is a damaged WAV file: it has no format chunk")
        coding, channels, rate, width = _format(chunks[b"fmt "])
        if b"data" not in chunks:
            raise GreenroomError("is a damaged WAV file: it has no data chunk, and may have been cut short")
        data = chunks[b"data"]
        if len(data) < channels * width:
            raise GreenroomError("is a WAV file with no samples")
        return cls(coding, channels, rate, width, data[: len(data) - len(data) % (channels * width)])

    @property
    def seconds(self) -> float:
        return len(self.data) / (self.channels * self.width * self.rate)

    def plain_file(self) -> bytes:
        """With the usual header and nothing else, which any program can play."""
        size, frame = len(self.data), self.channels * self.width
        layout = self.coding, self.channels, self.rate, self.rate * frame, frame, 8 * self.width
        opening = b"RIFF", _HEADER.size - _CHUNK.size + size + size % 2, b"WAVE", b"fmt ", _FORMAT.size
        return b"".join([_HEADER.pack(*opening, *layout, b"data", size), self.data, bytes(size % 2)])

    def check_samples(self) -> None:
        if self.coding == _FLOAT:
            peak = float(abs(self._values()).max())
            if not peak < float("inf"):
                raise GreenroomError("has samples that are not finite numbers (NaN or infinity)")
            if peak > _MOST_OVERSHOOT:
                raise GreenroomError(f"has float samples as large as {peak:.5g}; they should lie between -1 and 1")

    def samples(self) -> "NDArray[np.float32]":
        """In one channel, from -1 to 1."""
        values = self._values()
        mixed = values if self.channels == 1 else values.reshape(-1, self.channels).mean(axis=1)
        return (mixed.clip(-1, 1) if self.coding == _FLOAT else mixed).astype("f4", copy=False)

    def _values(self) -> "NDArray[np.floating]":
        import numpy as np  # Loaded late, so that a command that only checks events starts at once.

        if self.coding == _FLOAT:
            return np.frombuffer(self.data, f"<f{self.width}")
        if self.width == 1:
            return _byte_values(self.coding)[np.frombuffer(self.data, np.uint8)]
        if self.width == 3:
            widened = np.pad(np.frombuffer(self.data, np.uint8).reshape(-1, 3), ((0, 0), (1, 0)))
            return widened.view("<i4")[:, 0].astype(np.float32) / np.float32(2**31)
        return np.frombuffer(self.data, f"<i{self.width}").astype(np.float32) / np.float32(2 ** (8 * self.width - 1))


def _check_kind(file: bytes) -> None:
    if file.startswith((b"RIFF", b"RF64")):
        if len(file) < _FIRST_CHUNK:
            raise GreenroomError("is a WAV file that was cut short in its header")
        if file[8:_FIRST_CHUNK] != b"WAVE":
            raise GreenroomError(f"is a RIFF file, but not a WAV file; {_ADVICE}")
    elif not file:
        raise GreenroomError(f"is empty; {_ADVICE}")
    elif kind := next((kind for place, marks, kind in _OTHER_FILES if file.startswith(marks, place)), None):
        raise GreenroomError(f"looks like {kind}, and is not a WAV file; {_ADVICE}")
    else:
        raise GreenroomError("is not a WAV file, as it has no RIFF header; raw PCM needs a header on every piece")


def _chunks(file: bytes) -> dict[bytes, memoryview]:
    """As far as the format and the data, in either order. The size of the whole is often wrong, so it is ignored."""
    found: dict[bytes, memoryview] = {}
    place = _FIRST_CHUNK
    for _ in range(_MOST_CHUNKS):
        if place + _CHUNK.size > len(file) or (b"fmt " in found and b"data" in found):
            break
        name, size = _CHUNK.unpack_from(file, place)
        place += _CHUNK.size
        if name == b"data":
            size = _data_size(file, place, size)
        found.setdefault(name, memoryview(file)[place : place + size])
        place += size
        place += size % 2 and file.startswith(b"\0", place)  # Some programs leave out the padding.
    return found


def _data_size(file: bytes, start: int, declared: int) -> int:
    present = len(file) - start
    if declared == 0 or declared >= _UNKNOWN_SIZE:
        tags = file.rfind(b"LIST", start, len(file) - 4)
        ends_in_tags = tags >= 0 and tags + _CHUNK.size + _CHUNK.unpack_from(file, tags)[1] == len(file)
        return tags - start if ends_in_tags else present
    if declared > present:
        raise GreenroomError(f"is a WAV file that was cut short: it has {present:,} of its {declared:,} bytes of sound")
    rest = file[start + declared :].lstrip(b"\0")
    if rest.startswith(b"RIFF"):
        raise GreenroomError("is several WAV files joined together; send each as a piece of its own")
    if len(rest) >= _CHUNK.size and not (rest.startswith((b"ID3", b"TAG")) or _is_chunk(rest)):
        raise GreenroomError(f"is a damaged WAV file: it declares {declared:,} bytes of sound, but has {present:,}")
    return declared


def _is_chunk(data: bytes) -> bool:
    name, size = _CHUNK.unpack_from(data)
    return all(ord(" ") <= letter <= ord("~") for letter in name) and size <= len(data)


def _format(chunk: memoryview) -> tuple[int, int, int, int]:
    if len(chunk) < _FORMAT.size:
        raise GreenroomError("is a WAV file that was cut short in its header")
    coding, channels, rate, _, frame, bits = _FORMAT.unpack_from(chunk)
    if coding == _EXTENSIBLE:
        coding = int.from_bytes(chunk[_SUBFORMAT : _SUBFORMAT + 2], "little")
    if coding not in _WIDTHS:
        raise GreenroomError(f"is a WAV file compressed as {_COMPRESSED.get(coding, f'format {coding}')}; {_ADVICE}")
    if not 1 <= channels <= limits.SOUND_CHANNELS:
        raise GreenroomError(f"has {channels} channels; it should have from 1 to {limits.SOUND_CHANNELS}")
    if not limits.LEAST_SAMPLE_RATE <= rate <= limits.MOST_SAMPLE_RATE:
        allowed = f"{limits.LEAST_SAMPLE_RATE:,} to {limits.MOST_SAMPLE_RATE:,}"
        raise GreenroomError(f"has a sample rate of {rate:,} Hz; it should be from {allowed}")
    width = (bits + 7) // 8
    if width not in _WIDTHS[coding] or (width == 3 and frame == 4 * channels):
        raise GreenroomError(
            f"has samples of {bits} bits in frames of {frame} bytes, which cannot be read; use 16 bits"
        )
    return coding, channels, rate, width


@cache
def _byte_values(coding: int) -> "NDArray[np.float32]":
    """What each byte stands for. The two laws are those of ITU-T G.711."""
    import numpy as np

    byte = np.arange(256)
    if coding == PCM:
        return np.asarray((byte - 128) / 128, np.float32)
    code = byte ^ (0xFF if coding == _MU_LAW else 0xD5)
    exponent, mantissa = code >> 4 & 7, code & 15
    if coding == _MU_LAW:
        size = ((8 * mantissa + 132) << exponent) - 132
    else:
        size = (16 * mantissa + 8 + 256 * (exponent > 0)) << np.maximum(exponent - 1, 0)
    return np.asarray(np.where(code & 128, -size, size) / 2**15, np.float32)
