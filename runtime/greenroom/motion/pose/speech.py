"""From a line's text to mouth shapes and stresses over time. The spelling rules are English, and approximate."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import speaking_seconds
from greenroom.content.animation.faces import FACE_CHANNELS, faces
from greenroom.motion.easing import bump, ease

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
_VOWELS = ("aa", "ee", "ih", "oh", "ou")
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
_STROKE = (0.22, 0.38)  # Seconds before and after the stressed sound.


@dataclass(frozen=True, slots=True)
class Utterance:
    """A line that a character is speaking, with its start and its length in seconds."""

    text: str
    began: float
    seconds: float
    visemes: Visemes = ()  # From a program with its own speech, in place of the spelling rules.


@dataclass(frozen=True, slots=True)
class _Track:
    times: Floats  # (sounds,), seconds, the middle of each
    shapes: Floats  # (sounds, FACE_CHANNELS)
    stresses: Floats  # (stresses,), seconds
    period: float


def natural_seconds(text: str, visemes: Visemes = ()) -> float:
    return visemes[-1][0] + _PAUSE_SECONDS if visemes else speaking_seconds(text)


def perform(utterance: Utterance, time: float) -> tuple[Floats, float]:
    """The mouth's offsets in FACE_CHANNELS, and the beat: 1 on a stressed word, a little below 0 just before it."""
    seconds = utterance.seconds
    track = _timed_track(utterance.visemes, seconds) if utterance.visemes else _track(utterance.text, seconds)
    elapsed = time - utterance.began
    moment = elapsed % track.period
    after = min(max(int(track.times.searchsorted(moment)), 1), len(track.times) - 1)
    share = ease(np.array((moment - track.times[after - 1]) / (track.times[after] - track.times[after - 1])))
    edge = min(elapsed, utterance.seconds - elapsed)
    mouth = (track.shapes[after - 1] * (1 - share) + track.shapes[after] * share) * ease(np.array(edge / 0.1))
    since = moment - track.stresses
    stroke = bump(0.5 + since / np.where(since < 0, 2 * _STROKE[0], 2 * _STROKE[1]))
    wind_up = bump((since + 0.5) / 0.42)
    edge = min(edge, moment, track.period - moment)
    return mouth, float((stroke - 0.45 * wind_up).sum() * ease(np.array(edge / 0.3)))


@cache
def _shape(viseme: str) -> list[float]:
    return [getattr(faces().visemes[viseme], channel) for channel in FACE_CHANNELS]


def _sounds(word: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", word.casefold())
    found = [_VISEME[each] for each in _SPELLING.findall(_SILENT_E.sub("", letters))]
    # Digits and other scripts get a syllable a character, so that the mouth still moves.
    return found or [sound for each in word for sound in ("nn", _VOWELS[ord(each) % len(_VOWELS)])]


@lru_cache(maxsize=256)
def _track(text: str, seconds: float) -> _Track:
    sounds, lengths, candidates = [REST], [0.1], []
    clock = lengths[0]
    for token in _TOKEN.findall(text.replace("\u2019", "'")):
        spoken = token[0].isalnum() or token[0] in "'_"
        if spoken and not _UNSTRESSED.fullmatch(token.casefold()):
            candidates.append(
                (len(token) + 10 * (token.isupper() and len(token) > 1), clock + _CONSONANT_SECONDS * 1.5)
            )
        for sound in _sounds(token) if spoken else [REST]:
            sounds.append(sound)
            lengths.append(_PAUSE_SECONDS if not spoken else _VOWEL_SECONDS if sound in _VOWELS else _CONSONANT_SECONDS)
            clock += lengths[-1]
    sounds.append(REST)
    lengths.append(_PAUSE_SECONDS)
    natural = clock + _PAUSE_SECONDS
    repeats = max(1, int(np.ceil(seconds * _SLOWEST / natural - 0.5)))
    stretch = max(seconds / repeats / natural, 1 / _FASTEST)
    times = (np.cumsum(lengths) - np.array(lengths) / 2) * stretch
    stresses = _spaced([(weight, moment * stretch) for weight, moment in candidates])
    return _Track(times, np.array([_shape(sound) for sound in sounds]), stresses, natural * stretch)


@lru_cache(maxsize=64)
def _timed_track(visemes: Visemes, seconds: float) -> _Track:
    """A long sound holds its shape, and the longest vowels are taken to be the stressed ones."""
    period = max(seconds, visemes[-1][0]) + _PAUSE_SECONDS
    times, sounds, candidates = [-_LONGEST_GLIDE], [REST], []
    for (start, sound), (end, _) in pairwise([(0.0, REST), *visemes, (period, REST)]):
        if end - start > 0.001:
            glide = min((end - start) * 0.45, _LONGEST_GLIDE)
            times += [start + glide, end - glide]
            sounds += [sound, sound]
            candidates += [(end - start, start + glide)] * (sound in _VOWELS)
    return _Track(np.array(times), np.array([_shape(sound) for sound in sounds]), _spaced(candidates), period)


def _spaced(candidates: Sequence[tuple[float, float]]) -> Floats:
    """From (weight, seconds), the heaviest moments that leave a hand time to come back between them."""
    stresses: list[float] = []
    for _, moment in sorted(candidates, reverse=True):
        if all(abs(moment - other) >= _STRESS_GAP for other in stresses):
            stresses.append(moment)
    return np.array(stresses)
