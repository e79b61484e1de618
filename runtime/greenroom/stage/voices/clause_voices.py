"""Speaking a line whose text is still coming, a clause at a time."""

import re
from collections import deque
from collections.abc import Callable, Iterator

from greenroom.base import limits
from greenroom.base.timing import TICK, ticks_in
from greenroom.content.protocol.events import More, Say
from greenroom.simulation.speech.lines import Line
from greenroom.stage.dialogue.line_stream import sentence_ends
from greenroom.stage.voices.voice_orders import VoiceWait, brings_own_voice

_PAUSE = re.compile(r"""[,;:\u2013\u2014]["')\u201d\u2019]*(?=\s)|[\uff0c\uff1b\u3001]""")
_SPEAKABLE = re.compile(r"[^\W_]")
_SHORTEST_CLAUSE, _LONGEST_CLAUSE = 12, 200  # characters. A shorter one would sound clipped, and a longer start late.
_STALLED_SECONDS = 0.8  # When no text has come for so long, part of a clause is better than silence.
_RUNNING_OUT_SECONDS = 0.5
_ORDERS_AHEAD = 2  # More would keep other speakers waiting.


def clause_end(text: str) -> int | None:
    """Where its first clause ends, if that can be told yet."""
    if (spoken := _SPEAKABLE.search(text, 0, _LONGEST_CLAUSE)) is not None:
        start = text[: _LONGEST_CLAUSE + 1]
        pauses = (found.end() for found in _PAUSE.finditer(start, max(spoken.start(), _SHORTEST_CLAUSE)))
        ends = [end for end in (*sentence_ends(start, spoken.start()), *pauses) if end <= _LONGEST_CLAUSE]
        if ends:
            return min(ends)
    if len(text) <= _LONGEST_CLAUSE:
        return None
    return space if (space := text.rfind(" ", 0, _LONGEST_CLAUSE)) > 0 else _LONGEST_CLAUSE


class ClauseVoice:
    """Takes an open line's text as it comes, and gives it back in pieces that have sound."""

    def __init__(self, say: Say, order: Callable[[str, int], VoiceWait]) -> None:
        """`order` is given a clause, and the number of its first word in the line."""
        self._character, self._order = say.character, order
        self._text = say.text  # not yet ordered
        self._ordered_text = ""
        self._orders: deque[tuple[str, VoiceWait]] = deque()
        self._passed: list[More] = []  # Once the sender brings sound, its pieces are left alone.
        self._is_passing = self._is_complete = False
        self._quiet_ticks = 0
        self._asked_at = -1

    def take(self, piece: More) -> None:
        if brings_own_voice(piece) and not self._is_passing:
            self._is_passing, held = True, "".join(text for text, _ in self._orders) + self._text
            most = limits.TEXT_CHARACTERS
            self._passed += [self._piece(held[start : start + most]) for start in range(0, len(held), most)]
            self.cancel()
        if self._is_passing:
            self._passed.append(piece)
        else:
            self._text, self._is_complete = self._text + piece.text, piece.end
            self._quiet_ticks = 0 if piece.text else self._quiet_ticks

    def ready(self, line: Line, tick: int) -> Iterator[More]:
        """The pieces to add now. The caller adds each to `line` before it asks for the next."""
        if self._is_passing:
            passed, self._passed = self._passed, []
            yield from passed
        elif line.is_open and tick != self._asked_at:
            self._asked_at, self._quiet_ticks = tick, self._quiet_ticks + 1
            left = (line.pieces.filled if line.pieces else 0.0) - (tick - line.began) * TICK
            has_stalled = self._quiet_ticks > ticks_in(_STALLED_SECONDS) and left < _RUNNING_OUT_SECONDS
            self._order_clauses(has_stalled)
            while self._orders and (voiced := self._orders[0][1].voiced(self._piece(self._orders[0][0]))):
                self._orders.popleft()
                yield _fitted(voiced, line)
                self._order_clauses(has_stalled)
            if self._is_complete and not self._orders:
                yield More(type="more", character=self._character, text=self._text, end=True)

    def cancel(self) -> None:
        while self._orders:
            self._orders.pop()[1].order.cancel()

    def _order_clauses(self, has_stalled: bool) -> None:
        while len(self._orders) < _ORDERS_AHEAD:
            takes_rest = self._is_complete or (has_stalled and not self._orders)
            if (end := clause_end(self._text)) is None and not (takes_rest and _SPEAKABLE.search(self._text)):
                return
            clause, self._text = self._text[:end], self._text[end:] if end else ""
            self._orders.append((clause, self._order(clause.strip(), len(self._ordered_text.split()))))
            self._ordered_text += clause

    def _piece(self, text: str) -> More:
        return More(type="more", character=self._character, text=text)


def _fitted(piece: More, line: Line) -> More:
    """With a time for each word that it adds to the line, so that the times of later words are not shifted."""
    if not (piece.audio or (line.pieces and line.pieces.has_voice)):
        return piece
    words = len(piece.text.split())
    times = piece.word_times if len(piece.word_times) == words else (0.0,) * words
    continues_a_word = bool(line.say.text[-1:].strip() and piece.text[:1].strip())
    return piece.model_copy(update={"word_times": times[continues_a_word:]})
