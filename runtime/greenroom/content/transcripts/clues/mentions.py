"""Finding people's names in a text."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from greenroom.content.transcripts.clues.persons import Person
from greenroom.content.transcripts.clues.words import WORD, name_words, person_words

ALL_LINES = range(sys.maxsize)
_WITHIN_A_NAME = re.compile(r"\.? ?|-|\. ?-")
_WIVES_AND_DAUGHTERS = ("mrs", "miss", "ms", "lady", "madame", "mme")


class Mention(NamedTuple):
    """Where a text names someone."""

    start: int
    end: int
    person: Person


@dataclass(frozen=True, slots=True)
class Alias:
    """Whom some words name."""

    person: Person
    is_common_noun: bool  # Otherwise it needs its capital, so that "will" and "mark" are nobody.
    lines: range = ALL_LINES  # Where it holds. "The mother" is no longer she, once the play has given her a name.


class NameIndex:
    """Every way in which a transcript names its people."""

    def __init__(self) -> None:
        self.aliases: dict[tuple[str, ...], Alias] = {}
        self._longest: dict[str, int] = {}  # by first word

    def add(self, words: tuple[str, ...], alias: Alias) -> None:
        if words not in self.aliases:
            self.aliases[words] = alias
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def find(self, name: str) -> Person | None:
        found = self.aliases.get(name_words(name))
        return found.person if found else None

    def mentions(self, text: str, line: int = 0) -> list[Mention]:
        """The longest names win. With the text's `line`, only the names that hold there count."""
        return list(self._mentions(text, line))

    def _mentions(self, text: str, line: int) -> Iterator[Mention]:
        tokens = list(WORD.finditer(text))
        words, known, place = [token[0].casefold() for token in tokens], person_words(), 0
        while place < len(words):
            length, alias = self._longest_at(text, tokens, words, place, line)
            if alias is None:
                place += 1
                continue
            start, end = tokens[place].start(), tokens[place + length - 1].end()
            title = words[place - 1] if place and _joins(text, tokens, place) else ""
            if words[place] in known.titles and place > 1 and words[place - 1] == "and":  # "Mr. and Mrs. Hill"
                partner = self.aliases.get((words[place - 2], *words[place + 1 : place + length]))
                if partner and length > 1:
                    yield Mention(tokens[place - 2].start(), tokens[place - 2].end(), partner.person)
            if title not in known.titles or alias.is_common_noun or not tokens[place - 1][0][0].isupper():
                yield Mention(start, end, alias.person)
            elif _may_have(title, words[place], alias.person):
                yield Mention(tokens[place - 1].start(), end, alias.person)
            place += length

    def _longest_at(
        self, text: str, tokens: list[re.Match[str]], words: list[str], place: int, line: int
    ) -> tuple[int, Alias | None]:
        for length in range(min(self._longest.get(words[place], 0), len(words) - place), 0, -1):
            alias = self.aliases.get(tuple(words[place : place + length]))
            if alias is None or (line and line not in alias.lines):
                continue
            is_title = length == 1 and words[place] in person_words().titles and place + 1 < len(words)
            if is_title and tokens[place + 1][0][0].isupper() and _joins(text, tokens, place + 1):
                continue
            has_capital = alias.is_common_noun or not tokens[place][0][0].islower()
            if has_capital and all(_joins(text, tokens, each) for each in range(place + 1, place + length)):
                return length, alias
        return 0, None


def _joins(text: str, tokens: list[re.Match[str]], place: int) -> bool:
    """Whether a word may be of one name with the word before it. A full stop may only end an abbreviation."""
    between = text[tokens[place - 1].end() : tokens[place].start()]
    return _WITHIN_A_NAME.fullmatch(between) is not None and ("." not in between or len(tokens[place - 1][0]) <= 4)


def _may_have(title: str, name: str, person: Person) -> bool:
    """Miss Doolittle is not the speaker called Doolittle, but Miss Julie is Julie."""
    known = person_words()
    if title in _WIVES_AND_DAUGHTERS:
        return known.given_names.get(name) == "she" or person.pronoun == "she"
    return title not in known.pronoun or person.pronoun in (None, known.pronoun[title])
