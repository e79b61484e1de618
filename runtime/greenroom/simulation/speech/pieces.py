"""The timing of a line that comes in pieces, or with its own sound. All times are seconds from the line's start."""

from bisect import bisect_left
from collections import deque
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter

from greenroom.base.timing import CHARACTERS_PER_SECOND
from greenroom.content.protocol.events import Piece
from greenroom.content.protocol.sounds import Sound
from greenroom.motion.clips import word_times
from greenroom.motion.clips.speech_tracks import REST, Visemes, natural_seconds, spelled_visemes, stresses_in
from greenroom.motion.clips.word_times import WORD

# A short chunk that finds the line silent starts this much later, so that the next can be a little late.
SHORT_CHUNK, HEAD_START = 0.25, 0.1
_LIKELY_PACES = (0.5, 2.0)  # Outside these, a piece's sound is not the sound of its text.
_WIND_UP = 0.5  # A beat that was any nearer would begin with a jump.
_NEARBY = 0.7
_HEARD_FOR = 2.0  # A viewer may be this far behind.


@dataclass(slots=True)
class PlacedSound:
    """One piece's sound, and when it plays."""

    start: float
    seconds: float
    key: str
    sound: Sound | None  # None after a recording's snapshot, which leaves the bytes to the recording's events.


@dataclass(slots=True)
class Pieces:
    """What has come so far of a line. Text keeps the time by its spelling, until a piece brings sound or visemes."""

    is_open: bool
    has_voice: bool = False  # Whether sound or visemes keep the time.
    filled: float = 0.0  # when what has come runs out
    visemes: list[tuple[float, str]] = field(default_factory=list)
    stresses: list[float] = field(default_factory=list)
    word_times: list[float] = field(default_factory=list)  # of the first words; the rest are estimated
    settled: float = 0.0  # when those words end
    sounds: deque[PlacedSound] = field(default_factory=deque)
    sound_bytes: int = 0

    def add(self, piece: Piece, before: str, now: float) -> None:
        """`before` is the line's text without the piece."""
        if piece.audio or piece.visemes:
            self._add_voice(piece, before, now)
        elif self.has_voice:
            self.word_times += [self.filled + time for time in piece.word_times]
        elif piece.text:
            self._add_text(piece, before, now)

    def times_of(self, text: str) -> list[float]:
        """The start of each word. It is infinite for one whose sound has yet to come."""
        words = text.split()
        unsettled = words[len(self.word_times) :]
        if not unsettled:
            return self.word_times[: len(words)]
        start = max([self.settled, *self.word_times[-1:]])
        stretches = word_times.voiced_stretches(self._visemes_from(start), start, self.filled)
        if not (stretches or self.is_open):
            stretches = [(start, self.filled)]
        pace = 1.0 if self.is_open else word_times.pace_of(unsettled, stretches)
        return [*self.word_times, *word_times.spread_words(unsettled, stretches, pace)]

    def nearby(self, now: float) -> tuple[Visemes, tuple[float, ...]]:
        """The shapes and stresses that a pose needs, which keeps a long line as cheap as a short one."""
        first, last = (bisect_left(self.visemes, now + side, key=itemgetter(0)) for side in (-_NEARBY, _NEARBY))
        visemes = self.visemes[max(first - 1, 0) : last + 1] or [(0.0, REST)]
        stresses = self.stresses[bisect_left(self.stresses, now - _NEARBY) : bisect_left(self.stresses, now + _NEARBY)]
        return tuple(visemes), tuple(stresses)

    def forget_sounds(self, now: float) -> None:
        while self.sounds and self.sounds[0].start + self.sounds[0].seconds < now - _HEARD_FOR:
            sound = self.sounds.popleft().sound
            self.sound_bytes -= len(sound.wav) if sound else 0

    def _add_voice(self, piece: Piece, before: str, now: float) -> None:
        if not self.has_voice:
            self._give_up_spelling(now)
        seconds = piece.audio.seconds if piece.audio else piece.visemes[-1][0]
        if not piece.audio and piece.visemes[-1][1] != REST:
            seconds = natural_seconds("", piece.visemes)
        start = self.filled
        if start < now or not self.visemes:
            start = now + (HEAD_START if self.is_open and seconds < SHORT_CHUNK else 0.0)
        if piece.audio:
            self.sounds.append(PlacedSound(start, seconds, piece.audio.key, piece.audio))
            self.sound_bytes += len(piece.audio.wav)
        shapes = [(start + time, shape) for time, shape in piece.visemes if time < seconds]
        self._extend(shapes, start, start + seconds, now)
        if piece.word_times:
            self.word_times += [start + time for time in piece.word_times]
            self.settled = self.filled
        elif piece.text and seconds >= SHORT_CHUNK and "word_times" not in piece.model_fields_set:
            self._settle_words(before + piece.text)

    def _give_up_spelling(self, now: float) -> None:
        self.has_voice, self.word_times, self.settled, self.filled = True, [], now, 0.0
        self.visemes = [*(each for each in self.visemes if each[0] < now), (now, REST)] if self.visemes else []
        self.stresses = [stress for stress in self.stresses if stress < now + _WIND_UP]

    def _settle_words(self, text: str) -> None:
        words = text.split()[len(self.word_times) :]
        stretches = word_times.voiced_stretches(self._visemes_from(self.settled), self.settled, self.filled)
        if _LIKELY_PACES[0] <= (pace := word_times.pace_of(words, stretches)) <= _LIKELY_PACES[1]:
            self.word_times += [min(time, self.filled) for time in word_times.spread_words(words, stretches, pace)]
            self.settled = self.filled

    def _add_text(self, piece: Piece, before: str, now: float) -> None:
        start, given, starts = max(self.filled, now), iter(piece.word_times), []
        clock, place = start, 0
        for part in WORD.finditer(piece.text):
            clock, place = clock + (part.start() - place) / CHARACTERS_PER_SECOND, part.start()
            if part.start() or not before[-1:].strip():  # Otherwise it is the rest of the last word.
                time = next(given, None)
                clock = clock if time is None else start + time
                self.word_times.append(clock)
            starts.append(clock)
        end = clock + (len(piece.text) - place) / CHARACTERS_PER_SECOND
        parts = zip(piece.text.split(), pairwise([*starts, end]), strict=True)
        shapes = [shape for part, (began, ended) in parts for shape in spelled_visemes(part, began, ended - began)]
        self._extend(shapes, start, end, now)
        self.settled = end

    def _extend(self, shapes: list[tuple[float, str]], start: float, end: float, now: float) -> None:
        if self.visemes and start == self.filled:
            self.visemes.pop()  # The mouth has no need to rest between these two pieces.
        first = len(self.visemes)
        for shape in shapes:
            if not self.visemes or shape[1] != self.visemes[-1][1]:
                self.visemes.append(shape)
        self.visemes.append((end, REST))
        self.filled = end
        found = stresses_in(self.visemes[first:], self.stresses[-1] if self.stresses else -_NEARBY)
        self.stresses += [stress for stress in found if not now or stress >= now + _WIND_UP]

    def _visemes_from(self, start: float) -> list[tuple[float, str]]:
        return self.visemes[max(bisect_left(self.visemes, start, key=itemgetter(0)) - 1, 0) :]
