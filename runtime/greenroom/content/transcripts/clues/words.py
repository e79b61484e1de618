"""The lists of words that say something about a person."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from greenroom.base.paths import CHARACTERS
from greenroom.base.toml_files import read_toml

CASTING = CHARACTERS / "casting"
WORD = re.compile(r"[^\W_]+(?:['\u2019](?![sS]\b)[^\W_]+)*")  # without any possessive ending
ARTICLES = ("the", "a", "an")


@dataclass(frozen=True, slots=True)
class PersonWords:
    """The files words.toml and given_names.toml, turned round so that each table is looked up by a word."""

    titles: frozenset[str]
    everyone: frozenset[str]
    voices: frozenset[str]
    surnames: frozenset[str]
    breaks: frozenset[str]
    hedges: frozenset[str]
    pronoun: dict[str, str]
    age: dict[str, str]
    job: dict[str, str]
    kin: dict[str, str]
    addressed_as: dict[str, str]
    given_names: dict[str, str]
    endings: dict[str, str]
    numbers: dict[str, int]
    appearance: dict[re.Pattern[str], dict[str, Any]]

    def is_noun(self, word: str) -> bool:
        return word in self.pronoun or word in self.job or word in self.kin or word in ("child", "kid", "teenager")

    def pronoun_of_name(self, name: str) -> str | None:
        """Of a given name, or of its pet form such as Ruthie."""
        return self.given_names.get(name) or self.given_names.get(re.sub(r"(?<=\w{3})(?:ie|y)$", "", name))


@cache
def person_words() -> PersonWords:
    file, names = read_toml(CASTING / "words.toml"), read_toml(CASTING / "given_names.toml")
    lists: dict[str, Any] = {key: frozenset(words.split()) for key, words in file.items() if isinstance(words, str)}
    tables: dict[str, Any] = {key: _by_word(file[key]) for key in ("pronoun", "age", "job", "kin", "addressed_as")}
    return PersonWords(
        **lists,
        **tables,
        given_names=_by_word({key: names[key] for key in ("he", "she")}),
        endings=names["endings"],
        numbers=file["numbers"],
        appearance={re.compile(rf"\b(?:{pattern})"): look for pattern, look in file["appearance"].items()},
    )


def words_of(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(text.casefold()))


def name_words(name: str) -> tuple[str, ...]:
    """The form in which names are compared: no case, punctuation or article. A name with no letters is one word."""
    words = words_of(name)
    return (words[1:] if len(words) > 1 and words[0] in ARTICLES else words) or (name,)


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in table.items() for word in words.split()}
