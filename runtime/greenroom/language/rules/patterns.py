"""The patterns in which rules are written. data/rules/README.md has the notation.

Every element repeats a bounded number of times, so a match costs the same however long the line is.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from greenroom.language.words.lexicon import Phrase, emotion_of, lexicon, phrase
from greenroom.language.words.sentences import ANY_WORD, CLOSES, OPENS, Sentence

_REPEATS = {"?": (0, 1), "*": (0, 4), "+": (1, 4)}
_GAP = "..."
_LONGEST_GAP = 8


class Match(NamedTuple):
    """The words of a sentence that a pattern matched, from `start` up to `end`."""

    start: int
    end: int
    emotion: str | None  # carried by a class that matched


@dataclass(frozen=True, slots=True)
class _Element:
    symbols: frozenset[str]
    phrases: tuple[Phrase, ...] = ()
    least: int = 1
    most: int = 1
    forbidden: bool = False

    def steps(self, sentence: Sentence, at: int) -> list[tuple[int, str]]:
        found = [(end, symbol) for symbol, end in sentence.symbols[at] if symbol in self.symbols]
        found += [(at + len(each), "") for each in self.phrases if tuple(sentence.keys[at : at + len(each)]) == each]
        return found


class Pattern:
    """One pattern of a rule, parsed so that it can be searched for in a sentence."""

    def __init__(self, text: str) -> None:
        self._elements = [_element(each) for each in text.split()]
        # A sentence must hold a symbol from each of these sets, which rules out most patterns at once.
        self.needs = [
            each.symbols | {words[-1] for words in each.phrases}
            for each in self._elements
            if each.least and not each.forbidden and each.symbols.isdisjoint((OPENS, CLOSES, ANY_WORD))
        ]

    def find(self, sentence: Sentence) -> list[Match]:
        matches: list[Match] = []
        for start in range(len(sentence.keys)):
            if not (matches and start < matches[-1].end) and (match := self._match(sentence, start)):
                matches.append(match)
        return matches

    def _match(self, sentence: Sentence, start: int) -> Match | None:
        reached: dict[int, str | None] = {start: None}
        for element in self._elements:
            if element.forbidden:
                reached = {at: emotion for at, emotion in reached.items() if not element.steps(sentence, at)}
            else:
                frontier, reached = reached, {} if element.least else dict(reached)
                for _ in range(element.most):
                    frontier = {
                        end: emotion or emotion_of(symbol)
                        for at, emotion in frontier.items()
                        for end, symbol in element.steps(sentence, at)
                    }
                    if not frontier:
                        break
                    reached |= frontier
            if not reached:
                return None
        end = max(reached)
        return Match(start, end, reached[end])


@cache
def _element(text: str) -> _Element:
    if text == _GAP:
        return _Element(frozenset({ANY_WORD, ","}), least=0, most=_LONGEST_GAP)
    symbols: set[str] = set()
    phrases = []
    for choice in text.lstrip("!").rstrip("?*+").split("|"):
        if choice.startswith("<"):
            symbols |= lexicon().symbols(choice)
        elif "_" in choice and choice != ANY_WORD:
            phrases.append(phrase(choice))
        else:
            symbols.add(choice)
    least, most = _REPEATS.get(text[-1], (1, 1))
    return _Element(frozenset(symbols), tuple(phrases), least, most, text.startswith("!"))
