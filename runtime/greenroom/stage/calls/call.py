"""Turning cues into events, so that the mouth keeps to sound that is played elsewhere.

A stage starts a sound only on a tick, or straight after the last. Each piece is therefore padded with silence, or has
its start cut off, until it lies where the other program plays it.
"""

import logging
from collections import deque
from collections.abc import Iterable
from functools import partial
from itertools import takewhile
from math import inf

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICK
from greenroom.content.protocol.sounds import sound_of
from greenroom.content.protocol.wav_files import PCM, Wav
from greenroom.simulation.speech.pieces import HEAD_START, SHORT_CHUNK
from greenroom.stage.calls.cues import SAMPLE_BYTES, Attending, Cue, Finished, Heard, Interrupted, Voice, Words
from greenroom.stage.calls.setting import Setting
from greenroom.stage.performance import Performance

log = logging.getLogger("greenroom")

_AHEAD_SECONDS = 2.0  # Sound is given to the stage this early, which is time enough to plan a gesture.
_CLOSING_SECONDS = 1.2  # before the end of its sound. Until then, a reply that follows at once joins the line.
_QUIET_SECONDS = 3.0  # with no sound, after which a reply is taken to have finished
_LONGEST_PIECE_SECONDS = 5.0
_LONGEST_THOUGHT_SECONDS = 20.0  # The reply may never come.
_HEARD_SECONDS = 0.5  # The user's words are known only after they were said, so their line is kept short.
_SAME_TIME = 0.002  # seconds


class Call:
    """A performance in which one character follows cues. Its time is the caller's, less `origin`."""

    def __init__(self, setting: Setting) -> None:
        self.performance, self._setting = Performance.of(setting.scene), setting
        self.origin: float | None = None
        self._coming: deque[Voice | Words | Finished] = deque()
        self._text = ""  # that waits for its sound
        self._is_open = self._is_finished = False
        self._filled = 0.0  # the stage's time at which the sound that it has runs out
        self._thinks_until = inf

    def run_to(self, time: float, cues: Iterable[Cue] = ()) -> None:
        if self.origin is None:
            self.origin = time - TICK
        for cue in cues:
            self._take(cue)
        performance = self.performance
        while True:
            self._feed(self.origin)
            if performance.time > self._thinks_until:
                self._take(Attending(None))
            left = time - self.origin - performance.time
            performance.step(min(max(left, 0.0), TICK))
            if left <= TICK:
                return

    @property
    def _next_tick(self) -> float:
        return (self.performance.ticks + 1) * TICK

    def _take(self, cue: Cue) -> None:
        match cue:
            case Interrupted():
                self._coming.clear()
                self._text, self._is_open, self._filled = "", False, 0.0
                self._send("cancel")
            case Attending(activity):
                self._thinks_until = self.performance.time + _LONGEST_THOUGHT_SECONDS if activity == "thinking" else inf
                self._send("activity", activity=activity)
            case Heard(text):
                line = {"text": text[-limits.TEXT_CHARACTERS :], "seconds": _HEARD_SECONDS}
                self._send("say", character=self._setting.user, to=self._setting.character, **line)
            case Words(may_be_late=True):
                voices = sum(1 for _ in takewhile(lambda each: isinstance(each, Voice), reversed(self._coming)))
                self._coming.insert(len(self._coming) - voices, cue)
            case _:
                self._coming.append(cue)

    def _feed(self, origin: float) -> None:
        while self._coming:
            cue = self._coming[0]
            if isinstance(cue, Voice):
                # Silence is added only as far as the next tick but one, so that a line begins with its sound.
                follows = self._is_open and cue.start - origin <= self._filled + _SAME_TIME
                if cue.start - origin > self._next_tick + (_AHEAD_SECONDS if follows else 2 * TICK):
                    return
                self._give(self._joined(origin), origin)
                continue
            self._coming.popleft()
            self._is_finished = isinstance(cue, Finished)
            self._text = self._text + cue.text if isinstance(cue, Words) else ""  # Some words never get their sound.
            if isinstance(cue, Words) and cue.may_be_late and self._is_open:
                self._send("more", text=self._taken_text())
        left = self._filled - self._next_tick
        if self._is_open and left < (_CLOSING_SECONDS if self._is_finished else -_QUIET_SECONDS):
            self._is_open = False
            self._send("more", end=True)

    def _joined(self, origin: float) -> Voice:
        """The next voice, with those that follow it at once. The mouth's shapes are found sooner in one long piece."""
        first = self._coming.popleft()
        assert isinstance(first, Voice)
        parts, end = [first.pcm], first.end
        while (
            self._coming
            and isinstance(cue := self._coming[0], Voice)
            and (cue.rate, cue.channels) == (first.rate, first.channels)
            and cue.start - end < _SAME_TIME
            and cue.end - origin < self._next_tick + _LONGEST_PIECE_SECONDS
        ):
            self._coming.popleft()
            parts.append(cue.pcm)
            end = cue.end
        return Voice(first.start, b"".join(parts), first.rate, first.channels)

    def _give(self, voice: Voice, origin: float) -> None:
        start, end = self._filled, voice.end - origin
        if not self._is_open or start < self._next_tick:
            start = self._next_tick
            if abs(end - start - SHORT_CHUNK) < _SAME_TIME:  # Rounding must not decide which kind of chunk it is.
                end -= 2 * _SAME_TIME
            start += HEAD_START if end - start < SHORT_CHUNK else 0.0
        if end - start < _SAME_TIME:
            return
        width, samples = SAMPLE_BYTES * voice.channels, round((end - start) * voice.rate)
        late = round((start - (voice.start - origin)) * voice.rate)
        pcm = (bytes(max(-late, 0) * width) + voice.pcm[max(late, 0) * width :])[: samples * width]
        text = self._taken_text()
        try:
            sound = sound_of(Wav(PCM, voice.channels, voice.rate, SAMPLE_BYTES, memoryview(pcm)).plain_file())
        except GreenroomError as error:
            log.warning("The mouth cannot follow a sound that %s", error)
            return
        send = partial(self._send, "more", audio=sound)
        if not self._is_open:
            self._send("cancel")  # The last line may still be closing its mouth.
            send = partial(self._send, "say", audio=sound, to=self._setting.user, open=True, tags=True)
        self._is_open = send(text=text) or send()  # A fault in the words need not stop the mouth.
        self._filled, self._is_finished, self._thinks_until = start + sound.seconds, False, inf

    def _taken_text(self) -> str:
        text, self._text = self._text[: limits.TEXT_CHARACTERS], self._text[limits.TEXT_CHARACTERS :]
        return text

    def _send(self, kind: str, **fields: object) -> bool:
        try:
            self.performance.send({"type": kind, "character": self._setting.character, **fields})
        except GreenroomError as error:
            log.warning("Skipped an event (%s): %s", kind, error)
            return False
        return True
