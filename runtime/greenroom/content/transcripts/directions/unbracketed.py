"""Directions within a speech that are not marked as surely as by square brackets."""

import re
from collections.abc import Iterator

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.transcripts.directions.clauses import Clause, clauses_of
from greenroom.content.transcripts.directions.deeds import NOTHING, deeds_of

_ROUND = re.compile(
    r"(?:(?<=[.!?\u2026\u2014-] )|(?<=\u2014)|(?<=--)|^)\(([^()\[\]]{2,2000})\)"  # between sentences
    r"|\(([^()\[\]]{2,200})\)$"
)
_CALL = re.compile(r"(?<=[.!?] )(?:Exit|Exeunt)(?: (?:all|[A-Z]\w+\.?|and|but|with))*\.?$")
_OPENING = re.compile(r"(?<=[.!?] )(?:He|She|They) [a-z]+")
_SPOKEN = re.compile(r"\b(?:I|me|my|we|us|our|[Yy]ou|[Yy]our|thou|thee|thy|that's|sir)\b|[?!\[\"]|n['\u2019]t\b")
_NAME = re.compile(r"(?<=[a-z] )(?:(?:Mrs?|Miss|Dr)\.? )?[A-Z]\w+|^(?!She\b|They\b)[A-Z]\w\w+(?= [a-z]+s\b)")
_OF_THE_STAGE = ("sit", "stand", "kneel", "go", "leave", "handshake", "hug", "push", "give")
_LEAST_CLAUSES, _LONGEST = 3, 600


def with_square_brackets(speech: str, is_printed: bool, vocabulary: Vocabulary) -> str:
    """Round brackets between sentences hold a direction if it can be acted. In a printed play it need not be."""

    def squared(found: re.Match[str]) -> str:
        text = found[1] or found[2]
        is_one = not _SPOKEN.search(text) and (
            (is_printed and bool(found[1])) or _deeds(_clauses(text)[:1], vocabulary) - {NOTHING}
        )
        return f"[{text}]" if is_one else found[0]

    return _ROUND.sub(squared, speech) if "(" in speech else speech


def trailing_direction(speech: str, vocabulary: Vocabulary) -> int | None:
    """Where one begins, if a printer has left its brackets out."""
    tail = max(0, len(speech) - _LONGEST)
    if (opened := speech.rfind("[")) >= 0:  # It is after the last pair of brackets.
        tail = max(tail, speech.find("]", opened) % (len(speech) + 1))
    if found := _CALL.search(speech, tail):
        return found.start()
    starts = (each.start() for each in _OPENING.finditer(speech, tail))
    return next((start for start in starts if _is_one(speech[start:], vocabulary)), None)


def _is_one(text: str, vocabulary: Vocabulary) -> bool:
    """People also tell of what others do, so it takes an action and several clauses to be sure."""
    if _SPOKEN.search(text) or "]" in text[:-2]:
        return False
    clauses = _clauses(text)
    is_action = not _deeds(clauses[:1], vocabulary).isdisjoint(_OF_THE_STAGE)
    return text.rstrip(".").endswith("]") or (is_action and len(clauses) >= _LEAST_CLAUSES)


def _deeds(clauses: list[Clause], vocabulary: Vocabulary) -> set[str]:
    return {deed.does for clause in clauses for deed in deeds_of(clause, None, vocabulary)}


def _clauses(text: str) -> list[Clause]:
    return clauses_of(text, list(_names(text)))


def _names(text: str) -> Iterator[tuple[int, int, int]]:
    """The cast is not known yet, so any word with a capital may be a name."""
    return ((*found.span(), number) for number, found in enumerate(_NAME.finditer(text)))
