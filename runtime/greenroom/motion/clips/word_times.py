"""When the words of a line are said, where only the movement of the mouth is known."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

from greenroom.motion.clips.speech_tracks import REST, spelled_seconds

WORD = re.compile(r"\S+")
Stretch = tuple[float, float]  # from and to, in seconds


def voiced_stretches(visemes: Sequence[tuple[float, str]], start: float, end: float) -> list[Stretch]:
    """Those between `start` and `end` in which the mouth is not at rest."""
    shapes = pairwise([*visemes, (end, REST)])
    clipped = [(max(began, start), min(ended, end)) for (began, shape), (ended, _) in shapes if shape != REST]
    return [(began, ended) for began, ended in clipped if ended > began]


def pace_of(words: Sequence[str], stretches: Sequence[Stretch]) -> float:
    """The seconds of voice for each second that the words' spelling suggests."""
    return sum(end - start for start, end in stretches) / (sum(map(spelled_seconds, words)) or math.inf)


def spread_words(words: Sequence[str], stretches: Sequence[Stretch], pace: float) -> list[float]:
    """The start of each word. It is infinite for those that the voice does not reach."""
    *starts, _ = accumulate((spelled_seconds(word) * pace for word in words), initial=0.0)
    times, used, rest = [], 0.0, iter(stretches)
    stretch = next(rest, None)
    for start in starts:
        while stretch and start >= used + stretch[1] - stretch[0]:
            used, stretch = used + stretch[1] - stretch[0], next(rest, None)
        times.append(stretch[0] + start - used if stretch else math.inf)
    return times


def said_by(text: str, times: Sequence[float], moment: float) -> str:
    """The words that were finished by then. In a script that has no spaces, it counts letters."""
    said = 0
    for word, (start, following) in zip(WORD.finditer(text), pairwise([*times, math.inf]), strict=False):
        end = min(following, start + spelled_seconds(word[0]))
        if moment < end:
            if moment > start and unicodedata.east_asian_width(word[0][0]) == "W":
                said = word.start() + int(len(word[0]) * (moment - start) / (end - start))
            break
        said = word.end()
    return text[:said]
