"""When each `<emotion>` of a document plays, from EmotionML's absolute times, relative times and media fragments.

A time is measured on some clock: the calendar, a video, or anything that `time-ref-uri` names. None of them is the
stage's, so the earliest emotion on each clock plays when the document arrives, and the others keep their distance.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from greenroom.base import limits
from greenroom.base.errors import unknown
from greenroom.base.schema import FieldError, at_field
from greenroom.net.emotionml.elements import children, number

_ARRIVAL, _CALENDAR = ("", "arrival"), ("", "calendar")
_ANCHORS = ("start", "end")
_CLOCK_TIME = r"(?:\d{1,9}:){0,2}\d{1,9}(?:\.\d*)?"
_MEDIA_TIMES = re.compile(rf"[#&]t=(?:npt:)?({_CLOCK_TIME})?(?:,({_CLOCK_TIME}))?(?:&|$)")


@dataclass(frozen=True, slots=True)
class Span:
    """Seconds from the document's arrival, and the length if it has one."""

    wait: float
    seconds: float | None


@dataclass(frozen=True, slots=True)
class _Stamp:
    """An emotion's times as they are written, in milliseconds."""

    clock: tuple[str, str]  # a URI, and the point of it that times are measured from
    start: float
    length: float | None
    delay: float = 0  # to wait besides, whatever the clock


def spans_of(emotions: Sequence[Element]) -> list[Span]:
    stamps = [at_field(("emotion", row), _stamp, each) for row, each in enumerate(emotions)]
    rows = {f"#{each.attrib['id']}": row for row, each in enumerate(emotions) if "id" in each.attrib}
    for row in range(len(stamps)):
        _follow_references(stamps, rows, row)
    zeros: dict[tuple[str, str], float] = {}
    for stamp in stamps:
        zeros[stamp.clock] = min(stamp.start, zeros.get(stamp.clock, 0 if stamp.clock == _ARRIVAL else math.inf))
    waits = [(stamp.start - zeros[stamp.clock] + stamp.delay) / 1000 for stamp in stamps]
    for row, wait in enumerate(waits):
        if not wait <= limits.SECONDS:
            limit = f"the limit of {limits.SECONDS:,.0f} s"
            raise FieldError(("emotion", row), f"starts over {limit} after the first; send it in a document of its own")
    return [Span(wait, each.length / 1000 if each.length else None) for wait, each in zip(waits, stamps, strict=True)]


def _stamp(emotion: Element) -> _Stamp:
    """An absolute time comes before a relative one, and that before a place in a video or a sound."""
    start, end, length = (number(emotion, name, 0, math.inf) for name in ("start", "end", "duration"))
    offset, uri = number(emotion, "offset-to-start", -math.inf, math.inf), emotion.get("time-ref-uri")
    if start is not None and end is not None:
        length = end - start
    elif end is not None and length is not None:
        start = end - length
    if start is not None:
        return _Stamp(_CALENDAR, start, length, max(offset or 0, 0) if uri is None else 0)
    if uri is not None:
        if (anchor := emotion.get("time-ref-anchor-point", "start")) not in _ANCHORS:
            raise unknown("time-ref-anchor-point", anchor, _ANCHORS)
        return _Stamp((unquote(uri), anchor), offset or 0, length)
    for reference in children(emotion, "reference") if offset is None else ():
        if found := _MEDIA_TIMES.search(media := reference.get("uri", "")):
            start, end = (_milliseconds(each or "0") for each in found.groups())
            return _Stamp((media.partition("#")[0], "media"), start, length or max(end - start, 0))
    return _Stamp(_ARRIVAL, offset or 0, length)


def _milliseconds(clock_time: str) -> float:
    return 1000.0 * sum(float(part) * 60.0**place for place, part in enumerate(reversed(clock_time.split(":"))))


def _follow_references(stamps: list[_Stamp], rows: dict[str, int], row: int) -> None:
    """Put an emotion that is timed from another one on that one's clock. One with no length ends as it starts."""
    for _ in stamps:
        stamp = stamps[row]
        uri, anchor = stamp.clock
        if rows.get(uri, row) == row:
            return
        other = stamps[rows[uri]]
        start = other.start + ((other.length or 0) if anchor == "end" else 0) + stamp.start
        stamps[row] = replace(other, start=start, length=stamp.length)
