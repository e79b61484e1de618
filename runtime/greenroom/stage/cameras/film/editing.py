"""Finding the sequence of shots that costs least, by dynamic programming over time.

A draft is the cheapest edit so far that ends on a given setup, cut to at a given moment. Only a bounded number of
drafts are carried forward, so the work grows in step with the length.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.stage.cameras.film.coverage import Coverage
from greenroom.stage.cameras.film.cut_costs import cut_costs, ending_costs, holding_costs
from greenroom.stage.cameras.film.interest import Interest
from greenroom.stage.cameras.film.scenery import Scenery
from greenroom.stage.cameras.film.setups import Setup, Setups
from greenroom.stage.cameras.film.shot_costs import picture_costs, story_costs
from greenroom.stage.cameras.film.survey import SAMPLE_SECONDS, Survey
from greenroom.stage.cameras.film.views import look_through

_BLOCK = 12  # samples for which setups are offered together
_MOST_DRAFTS, _MOST_OUTGOING, _MOST_CARRIED = 400, 20, 30  # The last two count setups.


@dataclass(frozen=True, slots=True, eq=False)
class Cut:
    """The start of a shot, which links back to the shot before it."""

    setup: Setup
    sample: int
    previous: "Cut | None"


@dataclass(frozen=True, slots=True, eq=False)
class _Drafts:
    rows: Ints  # of their setups, among the present block's
    starts: Ints  # samples
    costs: Floats
    earlier: np.ndarray  # the Cut before each, or None

    def only(self, chosen: Ints) -> "_Drafts":
        return _Drafts(self.rows[chosen], self.starts[chosen], self.costs[chosen], self.earlier[chosen])

    def cut(self, number: int, setups: list[Setup]) -> Cut:
        return Cut(setups[self.rows[number]], int(self.starts[number]), self.earlier[number])

    def best_of_each(self, costs: Floats, most: int) -> Ints:
        """The cheapest draft on each setup, cheapest first."""
        order = np.argsort(costs, kind="stable")
        return np.asarray(order[np.sort(np.unique(self.rows[order], return_index=True)[1])[:most]])


def edit(
    survey: Survey, wants: Interest, scenery: Scenery, aspect: float, reached: Callable[[float], None]
) -> list[Cut]:
    """`reached` is told the stage's time as the work passes it."""
    coverage, offered = Coverage(survey, wants, scenery, aspect), list[Setup]()
    drafts = _Drafts(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0), np.zeros(0, object))
    for first in range(0, len(survey), _BLOCK):
        reached(survey.start + first * SAMPLE_SECONDS)
        span = survey.samples(first, first + _BLOCK)
        drafts, offered = _carried_over(drafts, offered, coverage.offer(span), first)
        setups, samples = Setups(offered, len(survey.names)), np.arange(span.start, span.stop)
        views = look_through(setups, survey, samples, scenery, aspect)
        rates = picture_costs(setups, views, survey, wants, samples, scenery)
        rates += story_costs(setups, views, survey, wants, samples)
        every = np.arange(len(offered))
        for moment, sample in enumerate(samples.tolist()):
            if sample == 0:
                drafts = _Drafts(every, 0 * every, np.zeros(len(every)), np.full(len(every), None))
            elif wants.cuts[sample] < np.inf:
                ended = drafts.costs + ending_costs((sample - drafts.starts) * SAMPLE_SECONDS)
                outgoing = drafts.best_of_each(ended, _MOST_OUTGOING)
                cutting = cut_costs(setups, views, moment, drafts.rows[outgoing], survey, wants, sample)
                cuts = np.array([drafts.cut(number, offered) for number in outgoing.tolist()])
                drafts = _with_cuts(drafts, ended[outgoing, None] + cutting, cuts, sample)
            holding = holding_costs((sample - drafts.starts) * SAMPLE_SECONDS, bool(wants.speaking[sample].any()))
            drafts.costs[:] += (rates[drafts.rows, moment] + holding) * SAMPLE_SECONDS
    seconds = survey.end - survey.start - drafts.starts * SAMPLE_SECONDS
    chosen = [drafts.cut(int(np.argmin(drafts.costs + ending_costs(seconds))), offered)]
    while chosen[-1].previous:
        chosen.append(chosen[-1].previous)
    return chosen[::-1]


def _carried_over(drafts: _Drafts, old: list[Setup], new: list[Setup], sample: int) -> tuple[_Drafts, list[Setup]]:
    """A shot may run on into a block for which its setup is not offered."""
    ended = drafts.costs + ending_costs((sample - drafts.starts) * SAMPLE_SECONDS)
    kept = [drafts.best_of_each(costs, _MOST_CARRIED // 2) for costs in (drafts.costs, ended)]
    setups = list(dict.fromkeys([*new, *(old[row] for row in drafts.rows[np.concatenate(kept)])]))
    numbers = {setup: number for number, setup in enumerate(setups)}
    rows = np.array([numbers.get(setup, -1) for setup in old], np.int64)[drafts.rows]
    return _Drafts(rows, drafts.starts, drafts.costs, drafts.earlier).only(np.flatnonzero(rows >= 0)), setups


def _with_cuts(drafts: _Drafts, totals: Floats, cuts: np.ndarray, sample: int) -> _Drafts:
    """Adds the best way to cut to each setup now. `totals` is (cuts, setups)."""
    kept = drafts.only(np.argsort(drafts.costs, kind="stable")[:_MOST_DRAFTS])
    rows = np.flatnonzero(totals.min(axis=0) < np.inf)
    best = totals.argmin(axis=0)[rows]
    return _Drafts(
        np.concatenate([kept.rows, rows]),
        np.concatenate([kept.starts, np.full(len(rows), sample)]),
        np.concatenate([kept.costs, totals[best, rows]]),
        np.concatenate([kept.earlier, cuts[best]]),
    )
