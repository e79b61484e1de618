"""What every kind of transcript is read into, and the small grammars that they share."""

import re
from dataclasses import dataclass, field
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError

_CLOCK = r"(\d{1,3}):(\d\d)(?::(\d\d))?(?:[.,](\d{1,6}))?(?: ?([ap])\.?m\.?(?![a-z]))?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = rf"(?:\d{{1,4}}[/.-]\d\d?[/.-]|\d\d?[ -]{_MONTH}[ -]|{_MONTH} \d\d?,? )\d{{1,4}}"
STAMP = rf"(?:{_DATE}(?:,? |T))?{_CLOCK}(?:Z|[+-]\d\d:\d\d)?"
_PARTICLES = {"de", "del", "van", "von", "der", "bin", "al", "la", "the", "of"}


class LineError(GreenroomError):
    """A fault on a known line, to which the reader adds the file's name."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as written. Whether 10:32 is minutes and seconds or a time of day is decided for the whole file."""

    seconds: float  # reading two numbers as minutes and seconds
    has_hours: bool = True
    of_day: bool = False  # It has a date, AM or PM.
    exact: bool = False  # It is certainly time since the start.


@dataclass(slots=True)
class Cue:
    """One turn of a transcript: who speaks, their words, and the line of the file on which it begins."""

    line: int
    speaker: str
    text: str
    stamp: Stamp | None = None
    directions: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)  # Further keys of its `say` event.

    def go_on(self, words: str) -> None:
        self.text += " " + words
        if len(self.text) > limits.LINE_BYTES:  # Directions are still in it, so the exact check comes later.
            raise too_long(self.line)


def too_long(line: int) -> LineError:
    return LineError(
        line, f"runs past the limit of {limits.TEXT_CHARACTERS:,} characters; split it, or close its quotes"
    )


def read_stamp(text: str) -> Stamp | None:
    found = re.fullmatch(STAMP, text.strip(), re.IGNORECASE)
    if not found:
        return None
    first, second, third, fraction, half_of_day = found.groups()
    seconds = int(first) * 60 + int(second)
    if third is not None:
        seconds = seconds * 60 + int(third)
    of_day = bool(half_of_day or re.match(_DATE, text.strip()))
    return Stamp(seconds + float(f"0.{fraction or 0}"), third is not None, of_day, bool(fraction) and not of_day)


def could_be_name(text: str) -> bool:
    """One word, or up to four that are written as a name is."""
    words = text.split()
    if not 0 < len(words) <= 4 or len(text) > limits.NAME_CHARACTERS or re.search(r'[,!?;"\u201c\u201d]', text):
        return False
    if not any(letter.isalnum() for letter in text):
        return False
    return len(words) == 1 or not (words[0].islower() or any(w.islower() and w not in _PARTICLES for w in words))
