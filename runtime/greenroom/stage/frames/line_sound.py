"""The sound of the lines being spoken, as the window, browsers and videos all read it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from greenroom.base.timing import TICK
from greenroom.content.protocol.sounds import Sound
from greenroom.simulation.speech.lines import Line, Lines
from greenroom.stage.frames import resampling
from greenroom.stage.frames.resampling import SAMPLE_RATE

AHEAD_SECONDS = 1.0  # A player is given this much in advance, so that a slow moment leaves no gap.
_FULL_SCALE = 2**15 - 1


@dataclass(frozen=True, slots=True)
class LineSound:
    """A line's sound around one moment. Samples are at `SAMPLE_RATE`, and are numbered from the stage's start."""

    character: str
    began: int  # ticks
    pieces: tuple[tuple[float, Sound], ...]  # in order, each with the stage's time at its start

    def samples(self, first: int, end: int) -> NDArray[np.float32]:
        mixed = np.zeros(end - first, np.float32)
        for start, sound in self.pieces:
            resampling.add(sound, start, mixed, first)
        return mixed

    def pcm(self, first: int, end: int) -> bytes:
        """As 16-bit little-endian numbers."""
        return np.asarray(np.rint(self.samples(first, end).clip(-1, 1) * _FULL_SCALE), "<i2").tobytes()

    def unplayed(self, given: int, now: float, lateness: float) -> range:
        """The samples to give next to a player that has those before `given`.

        Sound that should have begun within the last `lateness` seconds is played whole, and other sound from `now`.
        """
        oldest, (last_start, last) = max(given / SAMPLE_RATE, now - lateness), self.pieces[-1]
        start = next((start for start, sound in self.pieces if start + sound.seconds > oldest), None)
        if start is None:
            return range(0)
        first = max(round(start * SAMPLE_RATE), given)
        if first < (now - lateness) * SAMPLE_RATE:
            first = round(now * SAMPLE_RATE)
        known = last_start + last.seconds - resampling.REACH_SECONDS  # The very end depends on any piece to come.
        return range(first, round(min(known, now + AHEAD_SECONDS) * SAMPLE_RATE))


@dataclass(frozen=True, slots=True)
class SoundNow:
    """What a loudspeaker needs of a frame, which is much quicker to find than the rest."""

    time: float
    lines: tuple[LineSound, ...]


def line_sounds(lines: Lines, time: float) -> tuple[LineSound, ...]:
    """Without the pieces that are still far off, of which a fast sender may have sent thousands."""
    found = (
        LineSound(name, line.began, tuple(takewhile(lambda each: each[0] < time + 2 * AHEAD_SECONDS, placed(line))))
        for name, line in lines.speaking.items()
        if line.dub or line.pieces
    )
    return tuple(each for each in found if each.pieces)


def placed(line: Line) -> Iterator[tuple[float, Sound]]:
    """Each piece of its sound that is not long over, with the stage's time at its start."""
    if pieces := line.dub or line.pieces:
        yield from ((line.began * TICK + each.start, each.sound) for each in pieces.sounds if each.sound)
