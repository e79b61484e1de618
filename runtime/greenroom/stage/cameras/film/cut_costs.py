"""What it costs to cut from one setup to another, and to hold a shot too briefly or too long."""

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Floats, Ints
from greenroom.stage.cameras.film.interest import PEAK, Interest
from greenroom.stage.cameras.film.setups import Setups
from greenroom.stage.cameras.film.shot_costs import FORBIDDEN
from greenroom.stage.cameras.film.survey import Survey
from greenroom.stage.cameras.film.views import Views

SHORTEST_SECONDS = 1.45

_CUT = 0.55
_TOO_SHORT = (SHORTEST_SECONDS, 2.2, 3.4), (1.3, 0.45, 0.0)
_STALE = (5.0, 9.0, 16.0), (0.0, 0.9, 2.5)  # for each second, by the shot's age
_STALE_IN_SILENCE = 0.08
_JUMP_COSINE, _JUMP_SIZE = np.cos(np.radians(33)), np.log(1.55)  # The rule is 30 degrees; these leave it a margin.
_NEARLY_A_JUMP = (np.cos(np.radians(55)), _JUMP_COSINE), (0, 0.9)
_ON_THE_LINE = 0.03  # the sine of the angle within which a lens counts as on both sides
_CROSSING_BY_WIDE, _CROSSING_OLD_LINE, _WIDE_TO_WIDE, _SAME_AGAIN = 1.0, 0.8, 1.0, 0.8
_AT_PEAK = 0.3  # of the next three
_OTHER_KIND, _OTHER_SIZE, _OTHER_ANGLE = 0.7, 0.35, 0.01  # between a shot and its reverse; the last is for a degree


def ending_costs(seconds: Floats) -> Floats:
    return np.asarray(np.interp(seconds, *_TOO_SHORT) + FORBIDDEN * (seconds < SHORTEST_SECONDS))


def holding_costs(ages: Floats, is_talk: bool) -> Floats:
    """For each second."""
    return np.asarray(np.interp(ages, *_STALE) * (1 if is_talk else _STALE_IN_SILENCE))


def cut_costs(
    setups: Setups, views: Views, moment: int, outgoing: Ints, survey: Survey, wants: Interest, sample: int
) -> Floats:
    """(outgoing, setups), just before `sample`, which is number `moment` in `views`."""
    eyes = survey.steady_eyes[sample]
    costs = _CUT + wants.cuts[sample] + _jumps(setups, views, moment, outgoing, eyes)
    costs += _WIDE_TO_WIDE * (setups.is_wide[outgoing, None] & setups.is_wide)
    if len(eyes):
        at_peak = survey.strengths[survey.samples(sample - 2, sample + 4)].max(axis=0) > PEAK
        costs += _crossings(setups, outgoing, eyes, wants.pairs[sample]) + _mismatches(setups, outgoing, at_peak)
    costs[np.arange(len(outgoing)), outgoing] = np.inf
    return np.asarray(costs)


def _jumps(setups: Setups, views: Views, moment: int, outgoing: Ints, eyes: Floats) -> Floats:
    """For someone who is in both pictures from much the same direction and at much the same size."""
    if not views.in_view[:, moment].any():
        ways = setups.lenses - setups.anchors
        heights = np.log(np.linalg.norm(ways, axis=1) * setups.slopes)
        return np.asarray(FORBIDDEN * (np.abs(heights[outgoing, None] - heights) < _JUMP_SIZE))
    ways = setups.lenses[:, None, ::2] - eyes[:, ::2]
    ways /= np.maximum(np.linalg.norm(ways, axis=-1, keepdims=True), 1e-9)
    sizes, shown = np.log(views.sizes[:, moment]), views.framed[:, moment] > 0
    featured = setups.subjects | setups.is_wide[:, None]
    alike = np.abs(sizes[outgoing, None] - sizes) < _JUMP_SIZE
    alike &= shown[outgoing, None] & shown & (featured[outgoing, None] | featured)
    cosines = np.where(alike, np.einsum("apj,bpj->abp", ways[outgoing], ways), -1).max(axis=-1)
    return np.asarray(FORBIDDEN * (cosines > _JUMP_COSINE) + np.interp(cosines, *_NEARLY_A_JUMP))


def _crossings(setups: Setups, outgoing: Ints, eyes: Floats, talking: Ints) -> Floats:
    """The line of those who are talking may be crossed only by way of a wide shot, or a shot of someone else."""
    pairs = np.sort(np.vstack([setups.pairs, talking]), axis=1)
    first, line = eyes[pairs[:, 0], ::2], (eyes[pairs[:, 1]] - eyes[pairs[:, 0]])[:, ::2]
    ways = setups.lenses[None, :, ::2] - (first + line / 2)[:, None]
    sines = line[:, None, 0] * ways[..., 1] - line[:, None, 1] * ways[..., 0]
    sines /= np.maximum(np.linalg.norm(line, axis=1)[:, None] * np.linalg.norm(ways, axis=-1), 1e-9)
    sines[pairs[:, 0] == NOBODY] = np.nan  # (pairs, setups); no comparison holds for a line that does not exist
    each = np.arange(len(setups.kinds))

    def crossed(before: Floats, after: Floats) -> Bools:
        return np.asarray((before * after < 0) | (np.minimum(np.abs(before), np.abs(after)) < _ON_THE_LINE))

    over_old = crossed(sines[outgoing, outgoing][:, None], sines[outgoing])
    over_new = crossed(sines[:-1, outgoing].T, sines[each, each])
    over_talk = crossed(sines[-1, outgoing, None], sines[-1])
    by_wide = setups.is_wide[outgoing, None] | setups.is_wide
    in_talk = np.asarray(setups.subjects[:, talking].any(axis=1))
    same_pair = (pairs[outgoing, None] == pairs[:-1]).all(axis=-1)
    # Someone who is alone has the line of their own gaze.
    flips = same_pair & (pairs[:-1, 0] == NOBODY) & (setups.off_lines[outgoing, None] * setups.off_lines < 0)
    forbidden = flips | same_pair & over_old | over_talk & in_talk[outgoing, None] & in_talk
    mild = np.where(by_wide, _CROSSING_BY_WIDE, _CROSSING_OLD_LINE) * (over_old | over_new)
    return np.asarray(FORBIDDEN * forbidden + mild)


def _mismatches(setups: Setups, outgoing: Ints, at_peak: Bools) -> Floats:
    """A reverse should match unless one of the two feels strongly, and a second shot of one person should not."""

    def differences(values: Floats | Ints) -> Floats:
        return np.asarray(np.abs(values[outgoing, None] - values), float)

    is_reverse = (setups.pairs[outgoing, None] == setups.pairs[:, ::-1]).all(axis=-1)
    is_reverse &= setups.is_lone[outgoing, None] & setups.is_lone
    costs = _OTHER_KIND * differences(setups.kinds) + _OTHER_SIZE * differences(setups.tightness)
    costs += _OTHER_ANGLE * differences(np.abs(setups.off_lines))
    is_same = (setups.follows[outgoing, None] == setups.follows) & setups.is_lone & (differences(setups.tightness) == 0)
    return np.asarray(
        is_reverse * costs * np.where(at_peak[setups.pairs].any(axis=1), _AT_PEAK, 1) + _SAME_AGAIN * is_same
    )
