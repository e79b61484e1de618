"""Feelings that a line plainly says someone else has, as in "Lisa is scared" and "you look sad"."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from greenroom.language.rules.patterns import Pattern
from greenroom.language.rules.rule_book import doubt_about
from greenroom.language.words.lexicon import NAME
from greenroom.language.words.normalising import Line

_SUBJECT = f"you|he|she|{NAME}"
_HAS_FEELING = f"{_SUBJECT} <adverb>* <feel>|was|were|must|looked|seemed|felt|is_being|are_being+ <adverb>* <feeling>"
_WAS_MADE_TO_FEEL = f"made|make|makes|making him|her|you|{NAME} feel? <adverb>* <feeling>"


class Ascription(NamedTuple):
    """A feeling, and the words for whose it is."""

    emotion: str
    whose: Literal["hearer", "another"] | tuple[str, ...]  # For a name, all whom it could be.


def ascriptions_in(line: Line) -> Iterator[Ascription]:
    named = {(each.sentence, each.at): each.names for each in line.mentions}
    for number, sentence in enumerate(line.sentences):
        for pattern, subject_at in _patterns():
            for match in pattern.find(sentence):
                at = match.start + subject_at
                if match.emotion is None or doubt_about(sentence, match, despite=("reported",)):
                    continue
                if sentence.keys[at] != NAME:
                    yield Ascription(match.emotion, "hearer" if sentence.keys[at] == "you" else "another")
                elif (number, at) in named:
                    yield Ascription(match.emotion, named[number, at])


@cache
def _patterns() -> list[tuple[Pattern, int]]:
    """Each with the place in it of the one who feels."""
    return [(Pattern(_HAS_FEELING), 0), (Pattern(_WAS_MADE_TO_FEEL), 1)]
