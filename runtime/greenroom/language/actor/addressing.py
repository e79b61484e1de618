"""Working out whom a line is for."""

import re
from collections.abc import Sequence
from functools import lru_cache

from greenroom.base.schema import fold
from greenroom.language.actor.talk import Heard

_YOU = re.compile(r"\b(you|your|yours|you're|youre|yourself|u|ur|ya|yer)\b")
_EVERYONE = re.compile(r"\b(you (all|lot|two|guys|both)|(all|both) of you|everyone|everybody|guys)\b")
_HAILED = re.compile(r"(^|[.!?,;:] *|\b(hey|hi|hello|oi|yo|oh|ok|okay|sorry|thanks|please|listen|look|no|yes) +)@?$")
_SUBJECT = re.compile(r"'s\b| +(is|isn't|isnt|was|has|had|does|doesn't|did|said|says|and|will|can|thinks|looks|\w+s)\b")
_AFTER_ORDER = re.compile(r"\b(up|off|away|lost|it|out|on|you|u|now|please|sorry|thanks) +$")
_OBJECT = re.compile(
    r"\b(to|with|about|at|for|of|from|like|and|than|tell|ask|leave|seen|is|was|am|i'm|im|hate|love"
    r"|my|your|ur|his|her) +$"
)


@lru_cache(maxsize=512)
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(r"(?<![\w'])" + r"[ _]".join(map(re.escape, re.split("[ _]", fold(name)))) + r"(?!\w)")


def _mentions(text: str, names: Sequence[str]) -> list[tuple[str, str, str]]:
    """Each name in the text, in order, with the words before and after it."""
    plain = fold(text).replace("\u2019", "'")
    found = sorted((each.start(), each.end(), name) for name in names for each in _pattern(name).finditer(plain))
    return [(name, plain[max(start - 30, 0) : start], plain[end : end + 30]) for start, end, name in found]


def called_by_name(text: str, others: Sequence[str]) -> str | None:
    """Someone who is spoken to by name, and not merely spoken of."""
    for name, before, after in _mentions(text, others):
        ends_clause = not after.strip() or after.lstrip()[0] in ",.!?:;"
        if before.endswith("@") or (_HAILED.search(before) and (ends_clause or not _SUBJECT.match(after))):
            return name
        if ends_clause and (_AFTER_ORDER.search(before) or (_YOU.search(fold(text)) and not _OBJECT.search(before))):
            return name
    return None


def addressee(speaker: str, text: str, others: Sequence[str], heard: Sequence[Heard]) -> str | None:
    """By name; or else the speaker's partner in the exchange so far, or whoever spoke last."""
    if called := called_by_name(text, others):
        return called
    if _EVERYONE.search(fold(text)):
        return None
    for line in reversed(heard):
        partner = line.to if line.speaker == speaker else line.speaker
        if partner in others and (line.speaker == speaker or line.to in (speaker, None)):
            return partner
    return others[0] if len(others) == 1 else None


def is_about_an_outsider(text: str, cast: Sequence[str]) -> bool:
    """It has a proper noun that is nobody here, and no "you"."""
    nouns = re.findall(r"(?<=\w )[A-Z][a-z]+", text)
    return bool(nouns) and not _YOU.search(fold(text)) and not _mentions(text, cast)


def spoken_of(text: str, others: Sequence[str]) -> str | None:
    """Whom a remark is about, where it names someone and has no "you" to be about instead."""
    called = called_by_name(text, others)
    named = [name for name, _, _ in _mentions(text, others) if name != called]
    return named[0] if named and not _YOU.search(fold(text)) else None
