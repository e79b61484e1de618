"""Means and differences with 95% confidence intervals. Each participant gives one score."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from scipy.special import ndtri, stdtrit

Scores = Mapping[int, float]  # by participant
_UPPER_TAIL = 0.975


@dataclass(frozen=True, slots=True)
class Interval:
    """An estimate. It has no ends if too few people gave a score."""

    value: float
    low: float | None = None
    high: float | None = None

    def within(self, least: float, most: float) -> "Interval":
        if self.low is None or self.high is None:
            return self
        return Interval(self.value, max(self.low, least), min(self.high, most))


def mean_interval(scores: Scores, ends: tuple[float, float], is_share: bool) -> Interval:
    """Student's interval, cut off at the ends of the scale.

    Shares that are all 0 or 1 get Wilson's, as Student's would claim certainty when everyone is right.
    """
    values = list(scores.values())
    if len(values) > 1 and is_share and _are_binary(values):
        return Interval(fmean(values), *_wilson(values))
    return _student(values).within(*ends)


def difference_interval(scores: Scores, first: Scores, is_share: bool) -> tuple[Interval, bool]:
    """Also says whether it is paired, as it is over those who gave both scores, if anyone did."""
    if both := sorted(scores.keys() & first.keys()):
        return _student([scores[each] - first[each] for each in both]), True
    these, those = list(scores.values()), list(first.values())
    difference = fmean(these) - fmean(those)
    if min(len(these), len(those)) < 2:
        return Interval(difference), False
    if is_share and _are_binary([*these, *those]):  # Newcombe's interval, which joins two of Wilson's
        (low, high), (first_low, first_high) = _wilson(these), _wilson(those)
        below = math.hypot(fmean(these) - low, first_high - fmean(those))
        above = math.hypot(high - fmean(these), fmean(those) - first_low)
        return Interval(difference, difference - below, difference + above), False
    errors = [(variance(each) / len(each), len(each) - 1) for each in (these, those)]  # Welch's interval
    if not (total := sum(error for error, _ in errors)):
        return Interval(difference), False
    return _around(difference, total, total**2 / sum(error**2 / freedom for error, freedom in errors)), False


def _student(values: Sequence[float]) -> Interval:
    """Scores that are all alike say nothing of the spread, so they get no interval."""
    if len(values) < 2 or math.isclose(min(values), max(values), abs_tol=1e-12):
        return Interval(fmean(values))
    return _around(fmean(values), variance(values) / len(values), len(values) - 1)


def _around(value: float, squared_error: float, freedom: float) -> Interval:
    reach = float(stdtrit(freedom, _UPPER_TAIL)) * math.sqrt(squared_error)
    return Interval(value, value - reach, value + reach)


def _wilson(values: Sequence[float]) -> tuple[float, float]:
    share, count, z = fmean(values), len(values), float(ndtri(_UPPER_TAIL))
    middle, reach = share + z**2 / (2 * count), z * math.sqrt(share * (1 - share) / count + (z / (2 * count)) ** 2)
    scale = 1 + z**2 / count
    return max((middle - reach) / scale, 0.0), min((middle + reach) / scale, 1.0)


def _are_binary(values: Sequence[float]) -> bool:
    return set(values) <= {0, 1}
