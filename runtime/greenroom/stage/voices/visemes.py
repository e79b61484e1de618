"""From phonemes in the International Phonetic Alphabet, with their lengths, to mouth shapes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from greenroom.motion.clips.speech_tracks import REST, Visemes
from greenroom.stage.voices.lip_sync.word_alignment import word_times_in

_PHONEMES = {
    "aa": "a\u0251\u00e6\u028c\u0250\u0276",
    "ee": "iej\u025b",
    "ih": "\u026a\u0259\u025a\u025c\u025d\u0268\u1d7b\u0258\u026f\u0264",
    "oh": "o\u0254\u0252\u00f8\u0153\u0275",
    "ou": "uwyr\u028a\u0289\u028f\u0279\u0265\u028d",
    "mbp": "mbp",
    "fv": "fv\u028b\u0271",
    "th": "\u03b8\u00f0",
    "ss": "sz",
    "sh": "\u0283\u0292\u0282\u0290\u0255\u0291",
}
_VISEME = {phoneme: viseme for viseme, phonemes in _PHONEMES.items() for phoneme in phonemes}
_PAUSES = "^$.,!?;:"  # The first two open and close a sentence.
_STRESSES = "\u02c8\u02cc"  # The time given to these is the start of the vowel that follows.
_LENGTH = "\u02d0\u02d1"
# The default voices are loudest about 0.04 s before their durations place a vowel, and lips should not lag.
_LEAD_SECONDS = 0.05
_STEP_SECONDS = 0.01
_QUIET = 0.25  # of the line's loudness


def visemes_of(phonemes: Iterable[tuple[str, float]]) -> Visemes:
    """A space or a mark prolongs the shape before it. The result ends at rest."""
    shapes: list[tuple[float, str]] = []
    start = clock = 0.0
    for phoneme, seconds in [*phonemes, ("$", 0.0)]:
        clock += seconds
        if phoneme in _STRESSES:
            continue
        if phoneme in _PAUSES or (phoneme.isalpha() and phoneme not in _LENGTH):
            shape = REST if phoneme in _PAUSES else _VISEME.get(phoneme, "nn")
            if not shapes or shapes[-1][1] != shape:
                shapes.append((round(start, 3), shape))
        start = clock
    return tuple(shapes)


def word_times_of(text: str, phonemes: Iterable[tuple[str, float]], visemes: Visemes) -> tuple[float, ...]:
    """When each word of the text begins."""
    words, starts, clock, is_between = text.split(), [], 0.0, True
    for phoneme, seconds in phonemes:
        if phoneme.isspace() or phoneme in _PAUSES:
            is_between = True
        elif is_between and phoneme.isalpha():
            is_between = False
            starts.append(max(clock - _LEAD_SECONDS, 0.0))
        clock += seconds
    if len(starts) != len(words):  # eSpeak runs some words together, and says a number as several.
        starts = word_times_in(visemes, words)
    return tuple(round(start, 3) for start in starts)


def fitted_to_sound(visemes: Visemes, sound: NDArray[np.float32], rate: int) -> Visemes:
    """A model counts the end of a word as part of the pause after it, so each rest waits for the sound to die."""
    visemes = tuple((max(start - _LEAD_SECONDS, 0.0), shape) for start, shape in visemes)
    step, quiet = round(_STEP_SECONDS * rate), _QUIET * sound.std()
    ends = [*(start for start, _ in visemes[1:]), len(sound) / rate]
    shapes = [visemes[0]]
    for (start, shape), end in zip(visemes[1:], ends[1:], strict=True):
        while shape == REST and start + 2 * _STEP_SECONDS < end and sound[round(start * rate) :][:step].std() > quiet:
            start += _STEP_SECONDS
        shapes.append((round(start, 3), shape))
    return tuple(shapes)
