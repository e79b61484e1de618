"""When the phrases of a line end: by its punctuation, or by the pauses in its sound if it has no text."""

import re
from bisect import bisect_left
from functools import lru_cache
from operator import itemgetter

from greenroom.base.timing import TICK
from greenroom.motion.clips.speech_tracks import REST, spelled_seconds
from greenroom.simulation.speech.lines import Line

_ENDS_A_PHRASE = re.compile(r"[.,;:!?\u2026\u2014\u3001\u3002\uff01\uff0c\uff1f\u060c\u061f\u0964]\W*$")
_PAUSE = 0.25  # seconds. A shorter silence is only a stop between sounds.


def ends_on(line: Line, tick: int) -> bool:
    """Whether one ends during this tick. The end of a whole line is one, with or without a full stop."""
    start, end = ((tick + step - line.began) * TICK for step in (0, 1))
    if not line.say.text.strip():
        return _pause_begins(line, start, end)
    times = line.word_times()
    for word, seconds, is_marked in _last_words(line.say.text):
        if word < len(times) and (is_marked or not line.is_open):
            following = times[word + 1] if word + 1 < len(times) else (line.ends - line.began - 0.5) * TICK
            if start <= min(times[word] + seconds, following) < end:
                return True
    return False


def is_waiting_for_words(line: Line, tick: int) -> bool:
    """Whether an open line has said all that has come."""
    return line.pieces is not None and line.is_open and (tick - line.began) * TICK > line.pieces.filled + _PAUSE


@lru_cache(maxsize=64)
def _last_words(text: str) -> list[tuple[int, float, bool]]:
    """Each one's number and length in seconds, and whether punctuation marks it."""
    words = text.split()
    marks = [bool(_ENDS_A_PHRASE.search(word[-4:])) for word in words]
    return [(at, spelled_seconds(words[at]), mark) for at, mark in enumerate(marks) if mark or at == len(words) - 1]


def _pause_begins(line: Line, start: float, end: float) -> bool:
    """Sound that comes as it is spoken has no future to look at, so a pause counts once it has lasted."""
    visemes = line.pieces.visemes if line.pieces else line.say.visemes
    at = bisect_left(visemes, end, key=itemgetter(0)) - 1
    while at > 0 and visemes[at - 1][1] == visemes[at][1] == REST:
        at -= 1
    has_paused = at > 0 and visemes[at][1] == REST
    if has_paused and visemes[at][0] + _PAUSE < end:
        return start <= visemes[at][0] + _PAUSE
    return not line.is_open and end >= (line.ends - line.began) * TICK
