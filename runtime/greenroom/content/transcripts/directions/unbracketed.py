"""Directions that a printer has left at the end of a speech with no brackets."""

import re
from collections.abc import Iterator

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.transcripts.directions.clauses import clauses_of
from greenroom.content.transcripts.directions.deeds import deeds_of

_CALL = re.compile(r"(?<=[.!?] )(?:Exit|Exeunt)(?: (?:all|[A-Z]\w+\.?|and|but|with))*\.?$")
_OPENING = re.compile(r"(?<=[.!?] )(?:He|She|They) [a-z]+")
_SPOKEN = re.compile(r"\b(?:I|me|my|we|us|our|[Yy]ou|[Yy]our|thou|thee|thy|that's|sir)\b|[?!\[\"]|n['\u2019]t\b")
_NAME = re.compile(r"(?<=[a-z] )(?:(?:Mrs?|Miss|Dr)\.? )?[A-Z]\w+")
_OF_THE_STAGE = ("sit", "stand", "kneel", "go", "leave", "handshake", "hug", "push", "give")
_LEAST_CLAUSES, _LONGEST = 3, 600


def trailing_direction(speech: str, vocabulary: Vocabulary) -> int | None:
    """Where one begins. People also tell of what others do, so it takes an action and several clauses to be sure."""
    tail = max(0, len(speech) - _LONGEST)
    if (opened := speech.rfind("[")) >= 0:  # It is after the last pair of brackets.
        tail = max(tail, speech.find("]", opened) % (len(speech) + 1))
    if found := _CALL.search(speech, tail):
        return found.start()
    return next(
        (each.start() for each in _OPENING.finditer(speech, tail) if _is_one(speech[each.start() :], vocabulary)), None
    )


def _is_one(text: str, vocabulary: Vocabulary) -> bool:
    if _SPOKEN.search(text) or ("]" in text[:-2]):
        return False
    clauses = clauses_of(text, list(_names(text)))
    is_action = any(deed.does in _OF_THE_STAGE for deed in deeds_of(clauses[0], None, vocabulary))
    return text.rstrip(".").endswith("]") or (is_action and len(clauses) >= _LEAST_CLAUSES)


def _names(text: str) -> Iterator[tuple[int, int, int]]:
    return ((*found.span(), number) for number, found in enumerate(_NAME.finditer(text)))
