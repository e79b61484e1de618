"""The setups that are worth having for a few seconds of a sequence, each from the best place that can be found."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import atan2, dist, radians, tan

import numpy as np

from greenroom.base.arrays import NOBODY, Floats
from greenroom.stage.cameras.crowd_shots import among, overview
from greenroom.stage.cameras.film import placing
from greenroom.stage.cameras.film.interest import PEAK, Interest
from greenroom.stage.cameras.film.placing import Mark
from greenroom.stage.cameras.film.scenery import Scenery
from greenroom.stage.cameras.film.setups import Kind, Setup, Setups, Tightness
from greenroom.stage.cameras.film.shot_costs import picture_costs, story_costs
from greenroom.stage.cameras.film.survey import SAMPLE_SECONDS, Survey
from greenroom.stage.cameras.film.views import look_through

_AHEAD = round(3 / SAMPLE_SECONDS)  # A setup is placed to last this far beyond the time for which it is offered.
_TRIED_MOMENTS = 4
_MOST_ALONE, _MOST_IN_GROUP = 5, 4  # people
_GROUP_SPREAD = 3.4  # metres
# A setup is used again while its subjects, and the others, are within so many metres of where they were.
_UNMOVED, _OTHERS_UNMOVED, _UNTURNED = 0.16, 0.3, radians(25)
_LOOKING_AWAY = 0.25  # a cosine
_WORTH_KEEPING = 3.0  # the most by which a picture may cost more than the best of its subject
_EMPTY_STAGE = [Mark(NOBODY, (x, 1.5, 0.0), 0.2, 0.0) for x in (-2.0, 2.0)]


@dataclass(frozen=True, slots=True)
class _Wish:
    """A shot that is wanted of some people. With no subjects it is of everyone."""

    subjects: tuple[int, ...] = ()
    partner: int = NOBODY
    is_walk: bool = False
    is_peak: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class _Placed:
    eyes: Floats  # (first and last moment, people, 3), as they were; zero for the absent
    yaw: float
    setups: list[Setup]


class Coverage:
    """Offers setups. As a crew would, it returns to the same ones for as long as people stay where they are."""

    def __init__(self, survey: Survey, wants: Interest, scenery: Scenery, aspect: float) -> None:
        self._survey, self._wants, self._scenery, self._aspect = survey, wants, scenery, aspect
        self._placed: dict[_Wish, _Placed] = {}
        self._crowd_views = self._views_of_crowd()

    def offer(self, span: slice) -> list[Setup]:
        offered = list(self._crowd_views)
        for wish, during in self._wishes(span).items():
            offered += self._setups_for(wish, during)
        return offered

    def _wishes(self, span: slice) -> dict[_Wish, slice]:
        survey, wants = self._survey, self._wants
        ahead = survey.samples(span.start, span.stop + _AHEAD)
        wishes = {} if self._crowd_views else {_Wish(): ahead}
        worth = wants.faces[survey.samples(span.start, span.stop + 2)]
        for who in np.argsort(-worth.max(axis=0), kind="stable")[:_MOST_ALONE].tolist():
            moments = span.start + np.flatnonzero(worth[:, who])
            for moment in moments[np.unique(wants.pairs[moments], axis=0, return_index=True)[1]].tolist():
                speaker, hearer = wants.pairs[moment].tolist()
                partner = hearer if who == speaker else speaker
                partner = partner if partner != NOBODY and survey.present[moment, partner] else NOBODY
                during = survey.samples(moment, min(moment + 2 * _AHEAD, moments[-1] + _AHEAD // 2))
                is_peak = bool(survey.strengths[during, who].max() > PEAK)
                wishes.setdefault(_Wish((who,), partner, is_peak=is_peak), during)
                if partner != NOBODY:
                    wishes.setdefault(_Wish(tuple(sorted((who, partner)))), during)
                    if self._looks_away(who, partner, during):
                        wishes.setdefault(_Wish((who,), is_peak=is_peak), during)
            if len(steps := span.start + np.flatnonzero(wants.walking[span, who] & ~survey.leaving[span, who])):
                wishes[_Wish((who,), is_walk=True)] = survey.samples(steps[0], steps[-1] + _AHEAD // 2)
        speakers = np.flatnonzero(wants.speaking[ahead].any(axis=0)).tolist()
        if 2 <= len(speakers) <= _MOST_IN_GROUP:
            wishes.setdefault(_Wish(tuple(speakers)), ahead)
        return wishes

    def _looks_away(self, who: int, partner: int, during: slice) -> bool:
        x, _, z = self._survey.eyes[during.start, partner] - self._survey.eyes[during.start, who]
        return bool(np.cos(self._survey.face_yaws[during, who] - atan2(x, z)).mean() < _LOOKING_AWAY)

    def _setups_for(self, wish: _Wish, during: slice) -> list[Setup]:
        survey, ends = self._survey, [during.start, during.stop - 1]
        eyes = survey.steady_eyes[ends] * survey.present[ends][..., None]
        is_alone = len(wish.subjects) == 1 and wish.partner == NOBODY
        yaw = self._mark(wish.subjects[0], during).yaw if is_alone else 0.0
        slack = np.full((len(survey.names), 1), _OTHERS_UNMOVED)
        slack[list(wish.subjects)] = _UNMOVED
        placed = self._placed.get(wish)
        if not placed or (np.abs(eyes - placed.eyes) > slack).any() or abs(yaw - placed.yaw) > _UNTURNED:
            placed = self._placed[wish] = _Placed(eyes, yaw, self._best_of(self._trials(wish, during), during))
        return placed.setups

    def _trials(self, wish: _Wish, during: slice) -> list[Setup]:
        aspect, marks = self._aspect, [self._mark(who, during) for who in wish.subjects]
        if not marks:
            return placing.wides(self._everyone(during) or _EMPTY_STAGE, aspect)
        if len(marks) > 1:
            spread = max(dist(one.eyes, other.eyes) for one in marks for other in marks)
            return placing.groups(marks, aspect) if spread < _GROUP_SPREAD else []
        if wish.is_walk:
            return list(placing.singles(marks[0], None, Tightness.FULL, aspect))
        partner = None if wish.partner == NOBODY else self._mark(wish.partner, during)
        sizes = [Tightness.MEDIUM, Tightness.MEDIUM_CLOSE, Tightness.CLOSE][: 3 if wish.is_peak or not partner else 2]
        trials = [each for size in sizes for each in placing.singles(marks[0], partner, size, aspect)]
        return trials + [
            each for size in sizes[:2] if partner for each in placing.overs(marks[0], partner, size, aspect)
        ]

    def _best_of(self, trials: list[Setup], during: slice) -> list[Setup]:
        """The best of each size from each side, which leaves the edit free to keep the line and avoid jumps."""
        if not trials:
            return []
        survey, setups = self._survey, Setups(trials, len(self._survey.names))
        samples = np.unique(np.linspace(during.start, during.stop - 1, _TRIED_MOMENTS).round().astype(np.int64))
        views = look_through(setups, survey, samples, self._scenery, self._aspect)
        costs = picture_costs(setups, views, survey, self._wants, samples, self._scenery)
        if trials[0].kind < Kind.OVER:
            costs += story_costs(setups, views, survey, self._wants, samples)
        means, best = costs.mean(axis=1), dict[Hashable, Setup]()
        for number in np.argsort(means, kind="stable").tolist():
            if means[number] > means.min() + _WORTH_KEEPING:
                break
            best.setdefault(self._variety(trials[number], during.start), trials[number])
        return list(best.values())

    def _variety(self, setup: Setup, sample: int) -> Hashable:
        if setup.kind >= Kind.OVER:
            is_profile = setup.partner == NOBODY and abs(setup.off_line) > 45
            return setup.kind, setup.tightness, setup.off_line > 0, is_profile
        x, _, z = np.subtract(setup.lens, setup.anchor).tolist()
        if setup.kind == Kind.WIDE:
            return round(atan2(x, z) / radians(45))
        line = np.subtract(*self._survey.steady_eyes[sample, list(setup.subjects[:2])])
        return bool(line[0] * z > line[2] * x)

    def _mark(self, who: int, during: slice) -> Mark:
        survey, yaws = self._survey, self._survey.face_yaws[during, who]
        x, y, z = survey.steady_eyes[during, who].mean(axis=0).tolist()
        return Mark(
            who, (x, y, z), float(survey.radii[during.start, who]), atan2(np.sin(yaws).sum(), np.cos(yaws).sum())
        )

    def _everyone(self, during: slice) -> list[Mark]:
        survey, in_scene = self._survey, self._wants.in_scene[during]
        whos = np.nonzero(in_scene)[1]
        stands = np.column_stack([whos, survey.steady_eyes[during][in_scene], survey.radii[during][in_scene]])
        distinct = np.unique((stands / _UNMOVED).round(), axis=0, return_index=True)[1]
        return [Mark(int(who), (x, y, z), radius, 0.0) for who, x, y, z, radius in stands[distinct].tolist()]

    def _views_of_crowd(self) -> list[Setup]:
        """A crowd has wide shots of its own."""
        frame, size = self._survey.opening, (round(1000 * self._aspect), 1000)
        cameras = [view(frame.crowd, frame.figures, size).camera() for view in (overview, among) if frame.crowd]
        return [
            Setup(Kind.WIDE, Tightness.FULL, (), each.eye, tan(radians(each.fov) / 2), each.target, (0.0, 0.0), 0.0)
            for each in cameras
        ]
