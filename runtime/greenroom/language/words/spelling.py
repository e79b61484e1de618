"""Repairs stretched, disguised and misspelt words. Only words that carry affect are ever guessed at."""

import gzip
import re
from functools import cache, lru_cache
from itertools import product

from greenroom.language.words.lexicon import DATA, lexicon

_WORTH_GUESSING = ("feeling", "feels", "stirs", "verdict", "idiot", "stupid", "lovely", "swearing", "courtesy")
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ier", "y"), ("iest", "y"), ("ily", "y"), ("ly", ""))
_VOWEL_ENDINGS = ("ed", "ing", "er", "ers", "est")
_LAUGH = re.compile(r"a?(?:h+[ae]+){2,}h*|(?:ja){2,}")
_LONG_LOL = re.compile(r"l+(?:o+l+)+")
_RUN = re.compile(r"(.)\1+")
_DISGUISES = str.maketrans("013457$@", "oieastsa")
_LONGEST_WORD = 60
_MOST_RUNS = 4
_SHORTEST_GUESS = 5
_VOWELS = frozenset("aeiouy")


@cache
def dictionary() -> frozenset[str]:
    """WordNet's words. People's names keep their capital."""
    return frozenset(gzip.decompress((DATA / "dictionary.txt.gz").read_bytes()).decode().split())


@cache
def guessable() -> dict[str, list[str]]:
    """The words worth guessing, by their first letter."""
    words = {word for name in _WORTH_GUESSING for word in lexicon().members(f"<{name}>")} & lexicon().own_words
    by_initial: dict[str, list[str]] = {}
    for word in sorted(words - lexicon().members("<slur>")):  # A slip of the finger must not become a slur.
        by_initial.setdefault(word[0], []).append(word)
    return by_initial


def is_known(word: str) -> bool:
    words = dictionary()
    if word in words or word in lexicon().own_words or word in lexicon().spellings:
        return True
    if any(word.endswith(ending) and word.removesuffix(ending) + stem in words for ending, stem in _ENDINGS):
        return True
    stems = (word.removesuffix(ending) for ending in _VOWEL_ENDINGS if word.endswith(ending))
    return any(stem in words or stem + "e" in words for stem in stems)


@lru_cache(maxsize=4096)
def repaired(word: str, may_guess: bool) -> tuple[str, bool]:
    """The word that was meant, and whether it was stretched. An unknown word comes back as it is."""
    stretched = re.search(r"([a-z])\1\1", word) is not None
    if len(word) > _LONGEST_WORD:
        word = _RUN.sub(r"\1\1", word)[:_LONGEST_WORD]
    if _LAUGH.fullmatch(word):
        return "haha", stretched or len(word) > len("haha")
    if _LONG_LOL.fullmatch(word):
        return "lol", word != "lol"
    if word.isdigit() or (is_known(word) and not stretched):
        return word, False
    if short := _unstretched(word):
        return short, stretched or word[-1] == word[-2]
    if word.endswith("in") and is_known(word + "g"):
        return word + "g", False
    if not word.isalpha():
        return _undisguised(word), False
    if may_guess and len(word) >= _SHORTEST_GUESS:
        return next((each for each in guessable().get(word[0], ()) if one_typo_apart(word, each)), word), stretched
    return word, stretched


def _unstretched(word: str) -> str | None:
    pieces = [found[0] for found in re.finditer(r"(.)\1*", word)]
    if not 0 < sum(len(piece) > 1 for piece in pieces) <= _MOST_RUNS:
        return None
    choices = [(piece[:2], piece[0]) if len(piece) > 1 else (piece,) for piece in pieces]
    spellings = ["".join(each) for each in product(*choices)]
    familiar = (each for each in spellings if each in lexicon().own_words or each in lexicon().spellings)
    return next(familiar, None) or next(filter(is_known, spellings), None)


def _undisguised(word: str) -> str:
    """Reads l0ser and f*ck."""
    plain = word.translate(_DISGUISES)
    for each in sorted(lexicon().members("<swearing>")) + sorted(lexicon().members("<slur>")):
        if len(each) == len(plain) and all(mine in ("*", theirs) for mine, theirs in zip(plain, each, strict=True)):
            return each
    return plain if plain in guessable().get(plain[0], ()) else word.strip("*")


def one_typo_apart(typed: str, word: str) -> bool:
    """A letter added, dropped or swapped with the next, or one vowel for another."""
    if abs(len(typed) - len(word)) > 1 or len(word) < _SHORTEST_GUESS:
        return False
    at = next((index for index, pair in enumerate(zip(typed, word, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return True
    if len(typed) != len(word):
        return typed[at + 1 :] == word[at:] or typed[at:] == word[at + 1 :]
    swapped = typed[at : at + 2] == word[at : at + 2][::-1] and typed[at + 2 :] == word[at + 2 :]
    return swapped or ({typed[at], word[at]} <= _VOWELS and typed[at + 1 :] == word[at + 1 :])
