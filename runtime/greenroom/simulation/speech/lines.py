"""Who is speaking, and how far each has got."""

from bisect import bisect_right
from dataclasses import dataclass, field

from greenroom.base import limits
from greenroom.base.timing import READING_SECONDS, SHORTEST_LINE_SECONDS, TICK, ticks_in
from greenroom.content.protocol.events import More, Say
from greenroom.motion.clips import word_times
from greenroom.motion.clips.speech_tracks import natural_seconds, spelled_word_times
from greenroom.motion.pose.speech import Utterance
from greenroom.simulation.speech.pieces import Pieces

_BREATH_TICKS = 3  # Between turns, when the whole cast takes turns.
_CLOSING_SECONDS = 0.05  # for the mouth, after a line's own sound


@dataclass(slots=True, eq=False)
class Line:
    """A line that is being spoken. Its `say` has all of the text so far."""

    say: Say
    began: int  # ticks
    ends: int  # For an open line, this is when it would end if no more came.
    pieces: Pieces | None = None  # None for a line that came whole and has no sound.
    dub: Pieces | None = None  # A voice laid over a silent recording. It is seen and heard, and times nothing.
    _word_times: list[float] | None = None

    @property
    def is_open(self) -> bool:
        return self.pieces is not None and self.pieces.is_open

    def word_times(self) -> list[float]:
        """The seconds from the line's start to each word's. They are estimates, unless the sender gave them."""
        if self._word_times is None:
            say, seconds = self.say, (self.ends - self.began) * TICK
            if self.pieces:
                self._word_times = self.pieces.times_of(say.text)
            elif say.visemes:
                words, stretches = say.text.split(), word_times.voiced_stretches(say.visemes, 0.0, seconds)
                self._word_times = word_times.spread_words(words, stretches, word_times.pace_of(words, stretches))
            else:
                self._word_times = spelled_word_times(say.text, seconds)
        return self._word_times

    def spoken(self, tick: int) -> str:
        """The text that has been got through."""
        return word_times.said_by(self.say.text, self.word_times(), (tick - self.began) * TICK)

    def reached(self, tick: int) -> int | None:
        """For a line that came in pieces, the place in its text of the word that is being said."""
        if not self.say.open:
            return None
        later = len(self.word_times()) - bisect_right(self.word_times(), (tick - self.began) * TICK)
        *before, _ = self.say.text.rsplit(maxsplit=later + 1) or [""]
        return len(before[0]) + 1 if len(before) > later else 0

    def utterance(self, tick: int) -> Utterance:
        began, seconds = self.began * TICK, round((self.ends - self.began) * TICK, 1)
        if (pieces := self.dub or self.pieces) is None:
            return Utterance(self.say.text, began, seconds, self.say.visemes)
        elapsed = (tick - self.began) * TICK
        seconds = max(seconds, elapsed) + limits.QUIET_SECONDS if self.is_open else seconds
        return Utterance("", began, seconds, *pieces.nearby(elapsed))

    def extend(self, more: More, tick: int) -> None:
        if self.pieces and self.pieces.is_open:
            self.pieces.add(more, self.say.text, (tick - self.began) * TICK)
            self.pieces.is_open = not more.end
            self.say = self.say.model_copy(update={"text": self.say.text + more.text})
            self.ends, self._word_times = max(self.began + ticks_in(_seconds_of(self.pieces)), tick + 1), None


@dataclass(slots=True)
class Lines:
    """The line that each character is speaking. Those still to come wait in the stage's timeline."""

    speaking: dict[str, Line] = field(default_factory=dict)
    floor_free_at: int = 0

    def begin(self, say: Say, tick: int) -> Line:
        pieces = None
        if say.open or say.audio or say.word_times:
            pieces = Pieces(say.open)
            pieces.add(say, "", 0.0)
            say = say.model_copy(update={"audio": None, "visemes": (), "word_times": ()})
        seconds = say.seconds or (_seconds_of(pieces) if pieces else natural_seconds(say.text, say.visemes))
        line = self.speaking[say.character] = Line(say, tick, tick + max(ticks_in(seconds), 1), pieces)
        return line

    def respell(self, old: str, new: str) -> None:
        line = self.speaking[new] = self.speaking.pop(old)
        line.say = line.say.model_copy(update={"character": new})

    def finish(self, tick: int) -> list[Line]:
        ended = []
        for line in self.speaking.values():
            if line.pieces:
                line.pieces.forget_sounds((tick - line.began) * TICK)
            if line.ends <= tick and not line.is_open:
                ended.append(line)
        for line in ended:
            del self.speaking[line.say.character]
            self.floor_free_at = tick + _BREATH_TICKS
        return ended


def _seconds_of(pieces: Pieces) -> float:
    if pieces.has_voice:
        return pieces.filled + _CLOSING_SECONDS
    return max(pieces.filled + READING_SECONDS, SHORTEST_LINE_SECONDS)
