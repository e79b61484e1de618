"""From a line's text to mouth shapes and stresses over time. The spelling rules are English, and approximate."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats, Floats1, Floats2
from greenroom.base.timing import speaking_seconds
from greenroom.content.animation.faces import FACE_CHANNELS, faces

Visemes = tuple[tuple[float, str], ...]
REST = "rest"
_SOUNDS = {
    "aa": "igh ar a u",
    "ee": "ee ea ie ey ay ai y",
    "ih": "er ir ur e i",
    "oh": "ough oa or aw au ow oi oy o",
    "ou": "you oo ou ew ue qu wh w r",
    "mbp": "mm bb pp mb m b p",
    "fv": "ph ff f v",
    "th": "th",
    "sh": "tch sh ch dg j",
    "ss": "ss ce s z x",
    "nn": "ck ng ll tt nn gh n t d l k g c h q",
}
_VISEME = {letters: viseme for viseme, spellings in _SOUNDS.items() for letters in spellings.split()}
_SPELLING = re.compile("|".join(sorted(_VISEME, key=len, reverse=True)))
VOWELS = ("aa", "ee", "ih", "oh", "ou")
_TOKEN = re.compile(r"[\w']+|[.,!?;:\u2026\u2014]+")
_SILENT_E = re.compile(r"(?<=[aeiou][^aeiouc])e(?=s?$)")
_UNSTRESSED = re.compile(
    r"a|an|the|and|or|but|of|to|in|on|at|for|with|is|am|are|was|were|be|it|it's|i|i'm|we|he|she|they|my|your|that|this"
    r"|as|so|do|have|has|had|from|will|would|can|just"
)
_VOWEL_SECONDS, _CONSONANT_SECONDS, _PAUSE_SECONDS = 0.11, 0.065, 0.28
_FASTEST, _SLOWEST = 1.8, 0.7  # Against the natural pace. Beyond them a line is cut short, or said again.
_LONGEST_GLIDE = 0.05
_STRESS_GAP = 0.7
_OPENING_SECONDS, _SHORTEST_SOUND, _GLIDE_SHARE = 0.1, 0.001, 0.45
_CAPITALS_WEIGHT = 10  # A word in capitals is stressed as one that is so many letters longer would be.
_STRESS_DELAY = 1.5 * _CONSONANT_SECONDS  # from the start of its word


class Track(NamedTuple):
    """The sounds and stresses of one line. It starts again after each period."""

    times: Floats1  # (sounds,), seconds, the middle of each; there are at least two
    shapes: Floats2  # (sounds, FACE_CHANNELS)
    stresses: Floats1  # (stresses,), seconds
    period: float


def natural_seconds(text: str, visemes: Visemes = ()) -> float:
    return visemes[-1][0] + _PAUSE_SECONDS if visemes else speaking_seconds(text)


def track_of(text: str, visemes: Visemes, seconds: float) -> Track:
    return _timed_track(visemes, seconds) if visemes else _track(text, seconds)


def spelled_seconds(word: str) -> float:
    """How long it takes at a natural pace, without any pause after it."""
    return sum(length for sound, length in _spelled(word) if sound != REST)


def spelled_sounds(word: str) -> list[str]:
    return [sound for sound, _ in _spelled(word)]


def spelled_visemes(text: str, start: float, seconds: float) -> list[tuple[float, str]]:
    """For a word, or a part of one. Given too long for it, the mouth says it slowly and then rests."""
    sounds = _spelled(text)
    natural = sum(length for _, length in sounds)
    stretch, visemes = min(seconds / (natural or 1.0), 1 / _SLOWEST), []
    for sound, length in [*sounds, *[(REST, 0.0)] * (seconds - natural * stretch > _PAUSE_SECONDS)]:
        visemes.append((round(start, 3), sound))
        start += length * stretch
    return visemes


def spelled_word_times(text: str, seconds: float) -> list[float]:
    """When each word begins, in a line whose mouth follows its spelling."""
    lengths = [sum(length for _, length in _spelled(word)) for word in text.split()]
    *starts, end = accumulate(lengths, initial=_OPENING_SECONDS)
    return [start * seconds / (end + _PAUSE_SECONDS) for start in starts]


def stresses_in(visemes: Sequence[tuple[float, str]], after: float) -> list[float]:
    """The longest vowels that leave a hand time to come back from a stress at `after`."""
    vowels = [(end - start, start) for (start, sound), (end, _) in pairwise(visemes) if sound in VOWELS]
    return sorted(_spaced([vowel for vowel in vowels if vowel[1] >= after + _STRESS_GAP]).tolist())


@lru_cache(maxsize=4096)
def _spelled(text: str) -> tuple[tuple[str, float], ...]:
    tokens = _TOKEN.findall(text.replace("\u2019", "'"))
    sounds = [sound for token in tokens for sound in (_sounds(token) if _is_spoken(token) else [REST])]
    return tuple((sound, _length(sound)) for sound in sounds)


def _is_spoken(token: str) -> bool:
    return token[0].isalnum() or token[0] in "'_"


def _length(sound: str) -> float:
    return _PAUSE_SECONDS if sound == REST else _VOWEL_SECONDS if sound in VOWELS else _CONSONANT_SECONDS


@cache
def _shape(viseme: str) -> list[float]:
    return [getattr(faces().visemes[viseme], channel) for channel in FACE_CHANNELS]


def _sounds(word: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", word.casefold())
    found = [_VISEME[each] for each in _SPELLING.findall(_SILENT_E.sub("", letters))]
    # Digits and other scripts get a syllable a character, so that the mouth still moves.
    return found or [sound for each in word for sound in ("nn", VOWELS[ord(each) % len(VOWELS)])]


@lru_cache(maxsize=256)
def _track(text: str, seconds: float) -> Track:
    sounds, lengths, candidates = [REST], [_OPENING_SECONDS], []
    clock = lengths[0]
    for token in _TOKEN.findall(text.replace("\u2019", "'")):
        spoken = _is_spoken(token)
        if spoken and not _UNSTRESSED.fullmatch(token.casefold()):
            candidates.append(
                (len(token) + _CAPITALS_WEIGHT * (token.isupper() and len(token) > 1), clock + _STRESS_DELAY)
            )
        for sound in _sounds(token) if spoken else [REST]:
            sounds.append(sound)
            lengths.append(_length(sound))
            clock += lengths[-1]
    sounds.append(REST)
    lengths.append(_PAUSE_SECONDS)
    natural = clock + _PAUSE_SECONDS
    repeats = max(1, int(np.ceil(seconds * _SLOWEST / natural - 0.5)))
    stretch = max(seconds / repeats / natural, 1 / _FASTEST)
    times = (np.cumsum(lengths) - np.array(lengths) / 2) * stretch
    stresses = _spaced([(weight, moment * stretch) for weight, moment in candidates])
    return Track(times, np.array([_shape(sound) for sound in sounds], float), stresses, natural * stretch)


@lru_cache(maxsize=64)
def _timed_track(visemes: Visemes, seconds: float) -> Track:
    """A long sound holds its shape, and the longest vowels are taken to be the stressed ones."""
    period = max(seconds, visemes[-1][0]) + _PAUSE_SECONDS
    times, sounds, candidates = [-_LONGEST_GLIDE], [REST], []
    for (start, sound), (end, _) in pairwise([(0.0, REST), *visemes, (period, REST)]):
        if end - start > _SHORTEST_SOUND:
            glide = min((end - start) * _GLIDE_SHARE, _LONGEST_GLIDE)
            times += [start + glide, end - glide]
            sounds += [sound, sound]
            candidates += [(end - start, start + glide)] * (sound in VOWELS)
    return Track(np.array(times), np.array([_shape(sound) for sound in sounds], float), _spaced(candidates), period)


def _spaced(candidates: Sequence[tuple[float, float]]) -> Floats:
    """From (weight, seconds), the heaviest moments that leave a hand time to come back between them."""
    stresses: list[float] = []
    for _, moment in sorted(candidates, reverse=True):
        if all(abs(moment - other) >= _STRESS_GAP for other in stresses):
            stresses.append(moment)
    return np.array(stresses, float)
