"""Times as transcripts write them. Only the clock is used, so the order of day and month never matters."""

import re
from dataclasses import dataclass

_CLOCK = r"(\d{1,3}):(\d\d)(?::(\d\d))?(?:[.,](\d{1,6}))?(?: ?([ap])\.?m\.?(?![a-z]))?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = rf"(?:\d{{1,4}}[/.-]\d\d?[/.-]|\d\d?[ -]{_MONTH}[ -]|{_MONTH} \d\d?,? )\d{{1,4}}"
STAMP = rf"(?:{_DATE}(?:,? |T))?{_CLOCK}(?:Z|[+-]\d\d:\d\d)?"
_STAMP = re.compile(STAMP, re.IGNORECASE)

# A phone writes these in its owner's language and digits, with words such as "klo" or "p. m." around the clock.
LOCAL_DATE = (
    r"(?:\d{1,4}[/.-] ?\d\d?[/.-] ?\d{1,4}|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]"
    r"|\d\d?\.?[ -](?:de )?[^\W\d]{3,12}\.?[ -](?:de )?\d{2,4}|[^\W\d]{3,12}\.? \d\d?,? \d{4})"
)
LOCAL_CLOCK = r"(?<!\d)\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d(?:[.,]\d{1,9})?)?(?!\d)"
LOCAL_STAMP = rf"{LOCAL_DATE}[^\d:\[\]]{{1,18}}{LOCAL_CLOCK}"
HALF_OF_DAY = r"(?: ?(?i:[ap]\.? ?m\b\.?|uhr\b))"
_LOCAL_DATE, _LOCAL_CLOCK = re.compile(LOCAL_DATE), re.compile(LOCAL_CLOCK)
_SORTABLE = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?!.*(?i:[ap]m))|1\d{9}(?:\d{3}|\.\d+)?$")
_TO_THE_SECOND = 19  # characters of such a date
_DAY = 86_400
UNIX_SECONDS = 1e9  # 2001


@dataclass(frozen=True, slots=True)
class Stamp:
    """A time as written. Whether 10:32 is minutes and seconds or a time of day is decided for the whole file."""

    seconds: float  # reading two numbers as minutes and seconds
    has_hours: bool = True
    of_day: bool = False  # It has a date, AM or PM.
    exact: bool = False  # It is certainly time since the start.


def read_stamp(text: str) -> Stamp | None:
    found = _STAMP.fullmatch(text.strip())
    if not found:
        return None
    first, second, third, fraction, half_of_day = found.groups()
    seconds = int(first) * 60 + int(second)
    if third is not None:
        seconds = seconds * 60 + int(third)
    of_day = bool(half_of_day or re.match(_DATE, text.strip()))
    return Stamp(seconds + float(f"0.{fraction or 0}"), third is not None, of_day, bool(fraction) and not of_day)


def find_time_of_day(text: str) -> Stamp | None:
    """The clock in a date and time of any locale."""
    date = _LOCAL_DATE.match(text)
    clock = _LOCAL_CLOCK.search(text, date.end() if date else 0)
    if not clock:
        return None
    first, second, *rest = re.findall(r"\d+", clock[0])
    seconds = int(first) * 60 + int(second)
    if not rest:
        return Stamp(seconds, has_hours=False, of_day=True)
    return Stamp(seconds * 60 + float(".".join(rest)), of_day=True)


def unix_stamp(number: float) -> Stamp:
    """It may be in seconds or in milliseconds."""
    return Stamp(number / (1000 if number >= 1000 * UNIX_SECONDS else 1) % _DAY, of_day=True)


def is_newest_first(dates: list[str]) -> bool:
    """Only for dates that sort as they are written: those that begin with the year, and Unix times."""
    if len(dates) < 2 or not all(map(_SORTABLE.match, dates)):
        return False
    return dates[0][:_TO_THE_SECOND] > dates[-1][:_TO_THE_SECOND] and dates == sorted(dates, reverse=True)
