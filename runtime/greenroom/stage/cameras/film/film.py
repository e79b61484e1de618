"""The shots of a whole performance."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from math import floor

from greenroom.base.progress import Progress, Report, unreported
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.cameras.film.editing import edit
from greenroom.stage.cameras.film.interest import interest_in
from greenroom.stage.cameras.film.scenery import scenery_of
from greenroom.stage.cameras.film.survey import Survey, surveys
from greenroom.stage.cameras.film.takes import Take, takes_of
from greenroom.stage.recordings.playback import Playback

# Each reel is edited by itself, so one picture of a chat that spans a week does not wait for the whole week.
_REEL_TICKS = 30 * 60 * TICKS_PER_SECOND
_EARLY = 1e-6  # seconds; a frame that falls on a cut is after it


class Film:
    """Takes in order. There are none where another camera has been chosen, or after the performance has ended."""

    def __init__(self, takes: Iterable[Take] = ()) -> None:
        self.takes = list(takes)
        self._starts = [take.start for take in self.takes]

    def take_at(self, time: float) -> Take | None:
        number = bisect_right(self._starts, time + _EARLY) - 1
        return self.takes[number] if number >= 0 and time + _EARLY < self.takes[number].end else None

    def takes_between(self, start: float, end: float) -> list[Take]:
        return self.takes[max(bisect_right(self._starts, start) - 1, 0) : bisect_right(self._starts, end)]

    def camera(self, time: float) -> Camera | None:
        return take.camera(time) if (take := self.take_at(time)) else None


def last_tick_needed(time: float) -> int:
    """How much of a performance must be known to choose its shots up to this time."""
    return (floor(time * TICKS_PER_SECOND + _EARLY) // _REEL_TICKS + 1) * _REEL_TICKS


def plan_film(
    playback: Playback,
    ticks: int,
    start: float,
    end: float,
    size: Size,
    camera: str | None,
    report: Report = unreported,
) -> Film:
    """At least the shots from `start` to `end`, of a performance that lasts `ticks`. It moves the playback."""
    firsts = range(last_tick_needed(start) - _REEL_TICKS, min(last_tick_needed(end), ticks + 1), _REEL_TICKS)
    first_second, last_second = firsts.start // TICKS_PER_SECOND, firsts.stop // TICKS_PER_SECOND

    def reached(time: float) -> None:
        report(Progress("Choosing shots", floor(time) - first_second, last_second - first_second, "seconds"))

    reached(first_second)
    return Film(
        take
        for first in firsts
        for survey in surveys(playback, first, min(first + _REEL_TICKS, ticks + 1), camera)
        for take in plan_sequence(survey, size, reached)
    )


def plan_sequence(survey: Survey, size: Size, reached: Callable[[float], None] = lambda _: None) -> list[Take]:
    scenery = scenery_of(None if survey.opening.backdrop else survey.opening.set)
    return takes_of(edit(survey, interest_in(survey), scenery, size[0] / size[1], reached), survey, scenery)
