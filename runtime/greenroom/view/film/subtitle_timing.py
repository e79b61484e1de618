"""When each page is on the screen: with its words, but for long enough to read, and two rows at most at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from greenroom.content.scenes.scene import Member
from greenroom.view.film.paging import Page, reading_seconds

ROWS = 2
LEAST_OVERLAP = 0.4  # seconds; two lines that share less than this are shown one after the other

_MOST_LAG = 0.8  # seconds by which a page may follow its words, so that the one before can be read
_LONGEST_WAIT = 3.0  # for a third voice, while two others hold the rows
_FLICKER = 0.5  # A shorter gap between two pages is closed.
_RECENT = 12  # No page outlasts so many of another speaker's.


@dataclass(slots=True, eq=False)
class Subtitle:
    """A page, with its time and its place on the screen."""

    speaker: Member
    page: Page
    start: float  # stage seconds
    end: float
    held_until: float = 0.0  # `end`, or the start of a page that follows closely
    is_raised: bool = False  # It takes the upper row, over another speaker's.

    @property
    def read_by(self) -> float:
        return self.start + reading_seconds(self.page.text)


def schedule(pages: Iterable[tuple[Member, Page]]) -> list[Subtitle]:
    """In the order that they appear."""
    subtitles: list[Subtitle] = []
    showing: list[Subtitle] = []
    for speaker, page in sorted(pages, key=lambda each: each[1].start):
        start = max(page.start, subtitles[-1].start) if subtitles else page.start
        showing = [each for each in showing if each.end > start]
        partners = [each for each in showing if _may_share(each, speaker, page)]
        partner = max(partners, key=lambda each: each.read_by, default=None)
        replaced = [each for each in showing if each is not partner]
        if replaced:
            patience = _LONGEST_WAIT if len(partners) == ROWS else _MOST_LAG
            start = max(start, min(max(each.read_by for each in replaced), page.start + patience))
            start = max(start, *(each.start + _FLICKER / 2 for each in replaced)) if start < page.end else start
        for each in replaced:
            each.end = min(each.end, start)
        subtitle = Subtitle(speaker, page, start, max(page.end, start + reading_seconds(page.text)))
        if partner and not replaced and not _has_shared(partner, subtitles):
            partner.is_raised = True  # The first to speak is read first.
        subtitle.is_raised = partner is not None and not partner.is_raised
        showing = [partner, subtitle] if partner else [subtitle]
        subtitles.append(subtitle)
    _close_gaps(subtitles)
    return subtitles


def _may_share(shown: Subtitle, speaker: Member, page: Page) -> bool:
    """Two people's pages of a row each, if one of them says whose it is."""
    fits = len(shown.page.rows) + len(page.rows) <= ROWS and bool(page.label or shown.page.label)
    is_needed = max(shown.page.end, shown.read_by) - page.start >= LEAST_OVERLAP
    return fits and is_needed and shown.speaker.name != speaker.name


def _has_shared(subtitle: Subtitle, subtitles: list[Subtitle]) -> bool:
    """Whether it has been beside another, so that its row is settled."""
    return subtitle is not subtitles[-1] or any(each.end > subtitle.start for each in subtitles[-_RECENT:-1])


def _close_gaps(subtitles: list[Subtitle]) -> None:
    for number, subtitle in enumerate(subtitles):
        later = (each.start for each in subtitles[number + 1 : number + _RECENT] if each.start >= subtitle.end)
        following = next(later, inf)
        subtitle.held_until = following if following - subtitle.end < _FLICKER else subtitle.end
