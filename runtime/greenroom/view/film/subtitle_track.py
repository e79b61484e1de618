"""All the subtitles of one video: which name their speaker, and which are on each picture."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import Self

from PIL import Image

from greenroom.base.arrays import NOBODY
from greenroom.base.timing import TICK
from greenroom.content.scenes.scene import Member
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.film.film import Film
from greenroom.stage.output.captions import Caption, Spoken
from greenroom.stage.output.video_plan import VideoPlan
from greenroom.view.film.paging import Page, Piece, Room, paginate, timed_pieces
from greenroom.view.film.subtitle_style import SubtitleStyle
from greenroom.view.film.subtitle_timing import LEAST_OVERLAP, ROWS, Subtitle, schedule
from greenroom.view.overlay.bubble_layout import Box

_CUT_LAG = 0.7  # seconds into a line, by which the film has cut to its speaker if it is going to
_SAME_TURN = 2.0  # seconds of silence, after which a speaker who goes on may need naming again
_BROKEN_OFF = "\u2014"
_EARLY = 1e-6  # seconds; a frame that falls on a change is after it

_Span = tuple[float, float]


class SubtitleTrack:
    """The subtitles of a video, ready to draw. With none, it draws nothing."""

    def __init__(self, size: Size, subtitles: Sequence[Subtitle] = ()) -> None:
        self.subtitles = subtitles
        self._style = SubtitleStyle(size)
        self._starts = [each.start for each in subtitles]
        self._longest = max((each.held_until - each.start for each in subtitles), default=0.0)

    @classmethod
    def of(cls, plan: VideoPlan, size: Size) -> Self:
        pages = _pages(plan.lines, plan.film, SubtitleStyle(size), plan.start, plan.start + plan.seconds)
        return cls(size, schedule(pages))

    @property
    def area(self) -> list[Box]:
        """What name tags should keep out of."""
        return [self._style.area] if self.subtitles else []

    def captions(self) -> list[Caption]:
        return [Caption(each.speaker.name, each.page.text, each.start, each.end) for each in self.subtitles]

    def shown_at(self, time: float) -> list[Subtitle]:
        time += _EARLY
        recent = self.subtitles[bisect_right(self._starts, time - self._longest) : bisect_right(self._starts, time)]
        return [each for each in recent if time < each.held_until]

    def draw(self, picture: Image.Image, time: float) -> None:
        for each in self.shown_at(time):
            self._style.draw(picture, each.page, each.speaker.look, each.is_raised)


def _pages(
    lines: Sequence[Spoken], film: Film, style: SubtitleStyle, start: float, end: float
) -> Iterator[tuple[Member, Page]]:
    """A speaker is named at their first line, and at any turn that the shot does not show to be theirs."""
    speakers = {each.speaker.name: each.speaker.subtitle_name or each.speaker.name for each in lines}
    labels = {name: style.label(shown, speakers.values()) for name, shown in speakers.items()}
    lines = [each for each in lines if each.line.say.text.strip() and each.began < end and each.ended > start]
    introduced: set[str] = set()
    sounding: list[Spoken] = []
    for number, spoken in enumerate(lines):
        name, before = spoken.speaker.name, lines[number - 1] if number else None
        sounding = [each for each in sounding if each.ended > spoken.began]
        others = [*sounding, *_begun_during(spoken, lines, number)]
        goes_on = before is not None and before.speaker.name == name and spoken.began - before.ended < _SAME_TURN
        is_named = name not in introduced or not (goes_on or _is_plain(spoken, film))
        named_at = max(start, spoken.began) if is_named else inf
        pages = _pages_of(spoken, others, labels[name], named_at, _out_of_picture(spoken, film), style, end)
        yield from ((spoken.speaker, page) for page in pages if page.end > start and page.start < end)
        introduced.add(name)
        sounding.append(spoken)


def _pages_of(
    spoken: Spoken,
    others: list[Spoken],
    label: str,
    named_at: float,
    unseen: list[_Span],
    style: SubtitleStyle,
    end: float,
) -> list[Page]:
    """While any of the `others` speaks too, each page has one row and a name. One mostly `unseen` has a name."""
    plain, named = Room(ROWS), Room(ROWS, label, style.label_width(label))
    shared = replace(named, rows=1)

    def room_for(first: float, last: float) -> Room:
        if any(min(last, each.ended) - max(first, each.began) >= LEAST_OVERLAP - _EARLY for each in others):
            return shared
        hidden = sum(max(min(last, until) - max(first, since), 0) for since, until in unseen)
        return named if first <= named_at < last or 2 * hidden > last - first else plain

    # The video's own end cuts no line short.
    ended = spoken.ended if spoken.ended < end else max(spoken.ended, spoken.line.ends * TICK)
    starts = [spoken.began + each for each in spoken.line.word_times()]
    pieces = timed_pieces(spoken.line.say.text, starts, spoken.line.ends * TICK, style.text, style.widest_piece)
    if ended < spoken.line.ends * TICK:
        pieces = _broken_off(pieces, ended)
    return paginate(pieces, spoken.began, ended, style.text, style.row_width, room_for)


def _broken_off(pieces: list[Piece], time: float) -> list[Piece]:
    *kept, last = [piece for piece in pieces if piece.start < time] or pieces[:1]
    if len(kept) + 1 == len(pieces):
        return pieces
    return [*kept, replace(last, text=last.text.rstrip(",;:") + _BROKEN_OFF)]


def _begun_during(spoken: Spoken, lines: Sequence[Spoken], number: int) -> Sequence[Spoken]:
    return lines[number + 1 : bisect_right(lines, spoken.ended, key=lambda each: each.began)]


def _out_of_picture(spoken: Spoken, film: Film) -> list[_Span]:
    """When the picture shows others and not the speaker."""
    if spoken.speaker.unseen:
        return [(spoken.began, spoken.ended)]
    takes = film.takes_between(spoken.began, spoken.ended)
    return [(each.start, each.end) for each in takes if each.subjects and spoken.speaker.name not in each.subjects]


def _is_plain(spoken: Spoken, film: Film) -> bool:
    take = film.take_at(min(spoken.began + _CUT_LAG, (spoken.began + spoken.ended) / 2))
    if take is None or take.setup.follows == NOBODY:
        return False
    return take.subjects[0] == spoken.speaker.name
