"""What the rules make of a whole line, where they account for nearly every word of it."""

from typing import NamedTuple

from greenroom.language.emotions import NEUTRAL
from greenroom.language.rules.rule_book import Cue, deciding_cue
from greenroom.language.words.lexicon import NAME, emotion_of, lexicon
from greenroom.language.words.normalising import Line
from greenroom.language.words.sentences import COMMA

NO_SIGN = "no clear sign of emotion"
_SIGN_INTENSITY, _SIGN_CONFIDENCE = 0.5, 0.6
_PONDERING = {"curiosity": 0.3, "confusion": 0.3}  # Hmm and huh are fainter than wow.


class Ruling(NamedTuple):
    """A feeling that a rule, an emoticon or an interjection gives."""

    emotion: str
    intensity: float
    confidence: float
    reason: str
    uncovered: int  # How many of the line's other words there are.
    cue: Cue | None = None  # None for an emoticon or an interjection.


def ruling_on(line: Line, cues: list[Cue]) -> Ruling | None:
    """The surest rule; or else the last emoticon or interjection; or else neutral, if a feeling does not count."""
    words = sum(key not in (COMMA, NAME) for sentence in line.sentences for key in sentence.keys)
    if (cue := deciding_cue(cues)) and cue.emotion:
        return Ruling(cue.emotion, cue.rule.intensity, cue.rule.confidence, str(cue), words - len(cue.span), cue)
    signs = [
        (emotion, f"interjection ({' '.join(sentence.words[at:end])})", end - at)
        for sentence in line.sentences
        for at, symbols in enumerate(sentence.symbols)
        for symbol, end in symbols
        if symbol.startswith("<interjection.") and (emotion := emotion_of(symbol))
    ]
    signs += [(lexicon().faces[face], f"emoticon {face}", 0) for face in line.faces if face in lexicon().faces]
    if signs:
        (emotion, reason, _), covered = signs[-1], sum(length for *_, length in signs)
        return Ruling(emotion, _PONDERING.get(emotion, _SIGN_INTENSITY), _SIGN_CONFIDENCE, reason, words - covered)
    if cue := next((each for each in cues if each.discount), None):
        return Ruling(NEUTRAL, 0.0, _SIGN_CONFIDENCE, NO_SIGN, words - len(cue.span), cue)
    return None
