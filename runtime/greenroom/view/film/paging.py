"""Dividing a spoken line into the pages and rows of subtitles, at the best places that fit."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import inf

from greenroom.view.film.breaks import SENTENCE, break_cost
from greenroom.view.text.typesetting import TextStyle, clusters

_CHARACTERS_PER_SECOND = 20  # Subtitlers allow adults 17 to 20.
_LEAST_SECONDS, _MOST_SECONDS = 1.0, 7.0
_WIDE_LETTER = 2  # A Chinese character takes as long to read as so many letters.
_AFTER_DASH = re.compile(r"(?<=\w--)(?=\w)|(?<=\w\u2014)(?=\w)")

# Costs, on the scale of `break_cost`.
_PAGE, _SECOND_ROW, _PAGE_BREAK_WEIGHT = 4.0, 1.0, 3.0
_UNEVEN_ROWS, _SENTENCE_LEFT_OPEN, _EACH_SECOND_SHORT, _EACH_SECOND_LONG = 6.0, 4.0, 16.0, 1.0
_STUB, _STUB_SHARE = 5.0, 0.3  # for a row whose words fill less than this, and are no whole sentence


@dataclass(frozen=True, slots=True)
class Piece:
    """What no row breaks: a word, or in Chinese and Japanese a character."""

    gap: str  # the space before it, if there is one
    text: str
    start: float  # stage seconds
    cost: float  # of a break before it


@dataclass(frozen=True, slots=True)
class Room:
    """What a page may hold."""

    rows: int
    label: str = ""  # the speaker's name, which opens the first row
    label_width: float = 0.0


@dataclass(frozen=True, slots=True)
class Page:
    """One subtitle's words, and when they are spoken."""

    label: str
    rows: tuple[str, ...]
    text: str
    start: float
    end: float


def reading_seconds(text: str) -> float:
    return max(_LEAST_SECONDS, _reading_length(text) / _CHARACTERS_PER_SECOND)


def timed_pieces(text: str, word_starts: Sequence[float], end: float, style: TextStyle, width: float) -> list[Piece]:
    """`word_starts` has a time for each of the text's words. Within a word, time is shared out by length."""
    pieces: list[Piece] = []
    spans = pairwise([*word_starts, end])
    for paragraph in text.splitlines():
        for number, word in enumerate(paragraph.split()):
            first, last = next(spans, (end, end))
            place = 0
            parts = (part for stretch in _AFTER_DASH.split(word) for _, part in style.pieces(stretch, width))
            for part in parts:
                gap = "" if place else " "
                begins_afresh = not pieces or not (number or place)
                cost = SENTENCE if begins_afresh else break_cost(pieces[-1].text, part, bool(gap))
                pieces.append(Piece(gap, part, first + max(last - first, 0) * place / len(word), cost))
                place += len(part)
    return pieces


def paginate(
    pieces: Sequence[Piece],
    start: float,
    end: float,
    style: TextStyle,
    width: float,
    room_for: Callable[[float, float], Room],
) -> list[Page]:
    """The cheapest division, by dynamic programming. `room_for` is given the start and the end of a page."""
    rows = _Rows(pieces, style, width)
    times = [start, *(min(max(piece.start, start), end) for piece in pieces[1:]), end]
    lengths = list(accumulate((_reading_length(piece.gap + piece.text) for piece in pieces), initial=0))
    costs = [0.0, *[inf] * len(pieces)]
    choices: dict[int, tuple[int, int, Room]] = {}  # by a page's end: its start, its second row's start, and its room
    for first in range(len(pieces)):
        holds_a_stop = False
        for last in rows.page_ends(first):
            seconds, room = times[last] - times[first], room_for(times[first], times[last])
            middle, cost = rows.best_break(first, last, room)
            ending = pieces[last].cost if last < len(pieces) else SENTENCE
            needed = max(_LEAST_SECONDS, (lengths[last] - lengths[first]) / _CHARACTERS_PER_SECOND)
            cost += costs[first] + _PAGE + _PAGE_BREAK_WEIGHT * ending
            cost += _SENTENCE_LEFT_OPEN * (holds_a_stop and ending > SENTENCE)
            cost += _EACH_SECOND_SHORT * max(needed - seconds, 0) + _EACH_SECOND_LONG * max(seconds - _MOST_SECONDS, 0)
            if cost < costs[last]:
                costs[last], choices[last] = cost, (first, middle, room)
            holds_a_stop |= ending == SENTENCE
    pages, last = [], len(pieces)
    while last:
        first, middle, room = choices[last]
        texts = tuple(filter(None, (_joined(pieces[first:middle]), _joined(pieces[middle:last]))))
        pages.append(Page(room.label, texts, _joined(pieces[first:last]), times[first], times[last]))
        last = first
    return pages[::-1]


class _Rows:
    """Measures stretches of a line's pieces as rows."""

    def __init__(self, pieces: Sequence[Piece], style: TextStyle, width: float) -> None:
        self._pieces, self._limit = pieces, width
        self._gaps = [style.width(piece.gap) for piece in pieces]
        widths = (gap + style.width(piece.text) for gap, piece in zip(self._gaps, pieces, strict=True))
        self._edges = list(accumulate(widths, initial=0.0))

    def page_ends(self, first: int) -> Iterator[int]:
        """Each at which two rows might end. One piece always makes a page."""
        for last in range(first + 1, len(self._pieces) + 1):
            if last > first + 1 and self._width(first, last) > 2 * self._limit:
                return
            yield last

    def best_break(self, first: int, last: int, room: Room) -> tuple[int, float]:
        """Where the second row starts, which is `last` if there is none, and the cost, infinite if none fits."""
        if last == first + 1 or room.label_width + self._width(first, last) <= self._limit:
            return last, 0.0
        best = last, inf
        for middle in range(first + 1, last) if room.rows > 1 else ():
            upper, lower = room.label_width + self._width(first, middle), self._width(middle, last)
            if upper > self._limit:
                break
            cost = _SECOND_ROW + self._pieces[middle].cost + _UNEVEN_ROWS * ((upper - lower) / self._limit) ** 2
            is_stub = min(upper - room.label_width, lower) < _STUB_SHARE * self._limit
            cost += _STUB * (is_stub and self._pieces[middle].cost > SENTENCE)
            if lower <= self._limit and cost < best[1]:
                best = middle, cost
        return best

    def _width(self, first: int, last: int) -> float:
        return self._edges[last] - self._edges[first] - self._gaps[first]


def _joined(pieces: Sequence[Piece]) -> str:
    return "".join(piece.gap + piece.text for piece in pieces).lstrip(" ")


def _reading_length(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(_WIDE_LETTER if unicodedata.east_asian_width(each[0]) in "WF" else 1 for each in clusters(text))
