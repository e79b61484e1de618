"""How badly a text reads when it is broken between two of its words."""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path

SENTENCE, _PAUSE, _COMMA, _CLAUSE, _PHRASE, _ANYWHERE, _DANGLING, _WITHIN_WORD = (
    0.0,
    1.0,
    2.0,
    4.0,
    6.0,
    9.0,
    15.0,
    30.0,
)

# Latin, Chinese and Japanese, Arabic, Indic, Armenian, Ethiopic and Burmese marks.
_STOPS = ".!?\u2026\u3002\uff01\uff1f\u061f\u06d4\u0964\u0965\u0589\u1362\u104b"
_PAUSES = ";:\u2014\u2013\uff1b\uff1a\u061b"
_COMMAS = ",\u3001\uff0c\u060c\u1363\u104a"
_CLOSERS = "\"')]*_\u201d\u2019\u00bb\u300d\u300f\uff09"
_SHORT_WORD = 2  # letters; in most languages such a word is an article or a preposition


def break_cost(before: str, after: str, is_spaced: bool) -> float:
    """From `SENTENCE` upward. Without a space between them they are letters, or a word too long for a row."""
    bare, words = before.rstrip(_CLOSERS) or before, _words()
    last, following = _plain(before), _plain(after)
    if not following and not _opens(after):  # An emoji or a lone mark belongs to what it follows.
        return _DANGLING
    if bare[-1] == "." and (last in words["abbreviations"] or (len(last) == 1 and bare[0].isupper() and last != "i")):
        return _DANGLING
    if bare[-1] in _STOPS:
        return SENTENCE
    if bare[-1] in _PAUSES or bare.endswith("--") or not last:
        return _PAUSE
    if bare[-1] in _COMMAS:
        return _COMMA
    if not is_spaced:
        return _unspaced_cost(before[-1], after[0])
    if last in words["leaning"]:
        return _DANGLING
    dangles = last in words["clause_openers"] or last in words["phrase_openers"]
    if dangles or (before[0].isupper() and after[0].isupper() and following not in words["leaning"]):
        return (_ANYWHERE + _DANGLING) / 2
    if following in words["clause_openers"] or _opens(after):
        return _CLAUSE
    if following in words["phrase_openers"]:
        return _ANYWHERE if following == "of" else _PHRASE
    return _ANYWHERE + (len(last) <= _SHORT_WORD)


def _unspaced_cost(before: str, after: str) -> float:
    if not any(unicodedata.east_asian_width(letter) in "WF" for letter in (before, after)):
        return _WITHIN_WORD
    # In Japanese, a word's ending and its particles are in hiragana, and the next word seldom is.
    if _is_hiragana(after):
        return _DANGLING
    return _PHRASE if _is_hiragana(before) else _ANYWHERE


def _is_hiragana(letter: str) -> bool:
    return "\u3041" <= letter <= "\u309f"


def _opens(word: str) -> bool:
    return unicodedata.category(word[0]) in ("Ps", "Pi") or word[0] in '"\u00bf\u00a1'


def _plain(word: str) -> str:
    """In lower case, without the marks around it."""
    letters = [place for place, letter in enumerate(word) if letter.isalnum()]
    return word[letters[0] : letters[-1] + 1].casefold().replace("\u2019", "'") if letters else ""


@cache
def _words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}
