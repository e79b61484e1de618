"""Choosing a set from the words of a heading or a description."""

import re
from functools import cache
from typing import Any

from greenroom.base.toml_files import read_toml
from greenroom.content.transcripts.clues.words import CASTING

_READ_CHARACTERS = 600  # Further on, a description has turned to the furniture and the people.
_LEAST = ("int", "ext", "room")  # These say only that it is indoors or out.


def set_for(text: str, period: str = "modern") -> str | None:
    """A built-in set's name, or None if no word suggests one."""
    found = set_and_word(text)
    return in_period(found[0], period) if found else None


def in_period(name: str, period: str) -> str:
    """The set, or what stands in for it in a period piece."""
    table = _file()["sets"].get(name, {})
    return name if period == "modern" else str(table.get(period, table.get("past", name)))


def set_and_word(text: str) -> tuple[str, str] | None:
    # A capital within a sentence marks a name, such as Wimpole Street or Covent Garden, which is not where they are.
    plain = re.sub(
        r"(?<=[a-z] )([A-Z][a-z]+) (?:Street|Road|Garden|Square|Park|Hall|Hill|House)\b", r"\1", text[:_READ_CHARACTERS]
    )
    plain = " ".join(plain.casefold().replace("-", " ").split())
    for pattern, sets in _tiers():
        if found := pattern.search(plain):
            return sets[found[0]], found[0]
    return None


@cache
def _file() -> dict[str, Any]:
    return read_toml(CASTING / "settings.toml")


@cache
def _tiers() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    tables = _file()["sets"]
    strong, weak = ({word: name for name in tables for word in tables[name].get(key, ())} for key in ("words", "weak"))
    least = {word: weak.pop(word) for word in _LEAST}
    return [
        (re.compile(rf"\b(?:{'|'.join(sorted(tier, key=len, reverse=True))})\b"), tier)
        for tier in (strong, weak, least)
    ]
