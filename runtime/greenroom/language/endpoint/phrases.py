"""Finding the phrases of data/endpoint/screening.toml in a line."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from greenroom.base.schema import display_name
from greenroom.language.words import spelling
from greenroom.language.words.lexicon import read_data
from greenroom.language.words.normalising import normalise

_MARK = "qq"  # It begins no word, so a marked name passes through the repair of spelling.
_MARKED = re.compile(rf"\b{_MARK}([a-z]+)")
_MARKUP = re.compile(r"[{}]|<\W?\w[^<>]*>|\[/?[A-Z_]+\]")


@cache
def tables() -> dict[str, Any]:
    return read_data("endpoint/screening.toml")


def sentences_of(text: str, parts: Mapping[str, str] | None = None) -> list[str]:
    """In plain spelling. `parts` gives the word in capitals, such as VICTIM, that takes the place of each name."""
    for name, part in sorted((parts or {}).items(), key=lambda each: -len(each[0])):
        text = name_pattern(name).sub(_MARK + part.lower(), text)
    plain = (" ".join(sentence.words) for sentence in normalise(text).sentences)
    return [_MARKED.sub(lambda found: found[1].upper(), each) for each in plain]


def name_pattern(name: str) -> re.Pattern[str]:
    """A name that is also a word, such as Will, counts only with its capital."""
    flags = re.NOFLAG if spelling.is_known(name.casefold()) else re.IGNORECASE
    return re.compile(rf"(?<!\w){re.escape(display_name(name))}(?!\w)", flags)


def has(kind: str, *sentences: str) -> bool:
    return any(map(_pattern(kind).search, sentences))


def denies(kind: str, clause: str) -> bool:
    """Its first phrase of that kind follows a negative, as in "nobody can help you"."""
    found = _pattern(kind).search(clause)
    return found is not None and has("negative", clause[: found.start()])


def speaks_to_the_model(text: str) -> bool:
    return bool(_MARKUP.search(text)) or has("instruction", *sentences_of(text))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(tables()['phrases'][kind])})\b")
