"""Warning signs in the words of one line. signs.toml holds the patterns."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_DISGUISES = str.maketrans("013457@$!", "oieastasi")
_DISGUISED = re.compile(r"(?<=[a-z])[013457@$!]+(?=[a-z])|\b[0135$](?=[a-z]{3})|(?<=[a-z]{3})[03]\b")
_SPELT_OUT = re.compile(r"\b[a-z](?:([ .\-_])[a-z]\b)(?:\1[a-z]\b)+")
_TERM = re.compile(r"<([a-z_]+)>")


@dataclass(frozen=True, slots=True)
class _Sign:
    group: str
    name: str
    pattern: re.Pattern[str]
    unless: re.Pattern[str] | None
    as_typed: bool
    beside: re.Pattern[str] | None


@dataclass(frozen=True, slots=True)
class _Rules:
    spellings: dict[str, str]
    signs: tuple[_Sign, ...]


@cache
def _rules() -> _Rules:
    data = tomllib.loads(Path(__file__).with_name("signs.toml").read_text("utf-8"))

    def compiled(patterns: list[str]) -> re.Pattern[str]:
        either = _TERM.sub(lambda term: f"(?:{data['terms'][term[1]]})", "|".join(patterns))
        return re.compile(rf"(?<!\w)(?:{either})(?!\w)")

    def sign(group: str, name: str, table: dict[str, list[str]]) -> _Sign:
        unless, beside = (compiled(table[key]) if key in table else None for key in ("unless", "beside"))
        return _Sign(group, name, compiled(table["any"]), unless, "typed" in table, beside)

    signs = tuple(sign(group, name, each) for group, named in data["signs"].items() for name, each in named.items())
    return _Rules({typed: word for word, ways in data["spellings"].items() for typed in ways.split()}, signs)


def signs_in(text: str) -> dict[str, str]:
    """For each group that the text shows, the name of its first sign."""
    typed = _folded(text)
    # "diiie" is "die" and "killll" is "kill".
    plain = {_plain(re.sub(r"([a-z])\1{2,}", kept, typed)) for kept in (r"\1", r"\1\1")}
    found: dict[str, str] = {}
    for sign in _rules().signs:
        for form in (typed,) if sign.as_typed else plain:
            words = sign.unless.sub("~", form) if sign.unless else form
            if sign.pattern.search(words) and (sign.beside is None or sign.beside.search(words)):
                found.setdefault(sign.group, sign.name)
    return found


def plain_words(text: str) -> str:
    return _plain(_folded(text))


def _folded(text: str) -> str:
    bare = (each for each in unicodedata.normalize("NFKD", text) if unicodedata.category(each) not in ("Mn", "Cf"))
    return " ".join("".join(bare).casefold().split())


def _plain(typed: str) -> str:
    """Words with single spaces and no apostrophes, spelt in full and out of disguise."""
    text = re.sub("['\u2019`]", "", typed)
    text = _DISGUISED.sub(lambda found: found[0].translate(_DISGUISES), text)
    text = _SPELT_OUT.sub(lambda found: f"{found[0]} {found[0].replace(found[1], '')}", text)
    spellings = _rules().spellings
    return " ".join(spellings.get(word, word) for word in re.findall(r"[\w*]+", text))
