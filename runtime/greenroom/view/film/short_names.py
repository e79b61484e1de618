"""Shorter forms of a name, as a person would give them."""

import re
from collections.abc import Collection, Iterator

from greenroom.content.transcripts.clues.labels import is_role
from greenroom.content.transcripts.clues.words import ARTICLES, person_words, words_of
from greenroom.content.transcripts.names import is_surname_first, without_brackets

_ADDITION = re.compile(r" [|/\u2013\u2014-] |, ")  # before a job or a firm


def short_names(name: str, others: Collection[str]) -> Iterator[str]:
    """The best first. None could be taken for one of the `others`."""
    taken = [set(words_of(other)) for other in others]
    return (form for form in _forms(name) if not any(set(words_of(form)) <= words for words in taken))


def _forms(name: str) -> Iterator[str]:
    name = without_brackets(name)
    name = " ".join(reversed(name.split(", ", 1))) if is_surname_first(name) else _ADDITION.split(name)[0]
    words = name.split()
    yield name
    if len(words) < 2:
        return
    first, last = words[0], words[-1]
    if is_role(name):
        words = words[first.casefold() in ARTICLES :]
        yield from (" ".join(words), f"{words[0]} {last}", last, words[0])
    elif first.casefold().rstrip(".") in person_words().titles:
        yield from (f"{first} {last}", f"{first} {words[1]}", last, f"{first} {last[0]}.")
    else:
        yield from (f"{first} {last}", first, f"{first} {last[0]}.", f"{first[0]}. {last}", last)
