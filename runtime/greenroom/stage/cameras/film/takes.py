"""Operating the camera through each chosen shot: holding still, following whoever moves, and pushing in at a peak."""

from dataclasses import dataclass
from math import atan, degrees, dist, inf

import numpy as np

from greenroom.base.arrays import NOBODY, Floats
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.film.editing import Cut
from greenroom.stage.cameras.film.interest import PEAK
from greenroom.stage.cameras.film.scenery import Scenery
from greenroom.stage.cameras.film.setups import Kind, Setup, Tightness, aimed
from greenroom.stage.cameras.film.survey import SAMPLE_SECONDS, Survey

_SLACK = 0.07  # of the picture's height, by which a head may stray before the camera follows
_EASING = 0.35  # seconds
_PUSH, _PUSH_SECONDS, _BETWEEN_PUSHES = 0.09, 3.0, 20.0  # a share of the picture; the least shot, and the least gap
_INSIDE_THE_WALL = 0.6  # metres


@dataclass(frozen=True, slots=True, eq=False)
class Take:
    """One shot of a film."""

    start: float  # stage seconds
    end: float
    setup: Setup
    subjects: tuple[str, ...]  # none in a wide shot
    anchors: Floats  # (samples, 3), what is at the setup's spot; one row if the camera is still
    push: float  # the share by which the picture has narrowed by the end
    cleared: tuple[tuple[float, float], ...]  # see Camera

    def camera(self, time: float) -> Camera:
        setup, share = self.setup, min(max((time - self.start) / (self.end - self.start), 0), 1)
        lateness = ((time - self.start - np.arange(len(self.anchors)) * SAMPLE_SECONDS) / _EASING) ** 2
        weights = np.exp((lateness.min() - lateness) / 2)
        way = weights @ self.anchors / weights.sum() - setup.lens
        slope = setup.slope * (1 - self.push * share * share * (3 - 2 * share))
        forward = aimed(way, np.multiply(setup.spot, slope))[2]
        x, y, z = (setup.lens + forward * np.linalg.norm(way)).tolist()
        return Camera(setup.lens, (x, y, z), 2 * degrees(atan(slope)), self.cleared)


def takes_of(cuts: list[Cut], survey: Survey, scenery: Scenery) -> list[Take]:
    takes, pushed_at = [], -inf
    for cut, last in zip(cuts, [*(each.sample for each in cuts[1:]), len(survey)], strict=True):
        setup, span = cut.setup, slice(cut.sample, last)
        start, end = survey.start + cut.sample * SAMPLE_SECONDS, min(survey.start + last * SAMPLE_SECONDS, survey.end)
        anchors = _anchors(setup, survey, span)
        pushes = end - start >= _PUSH_SECONDS and start - pushed_at >= _BETWEEN_PUSHES and _is_peak(setup, survey, span)
        pushed_at = end if pushes else pushed_at
        names = tuple(survey.names[who] for who in setup.subjects)
        takes.append(Take(start, end, setup, names, anchors, _PUSH * pushes, _cleared(setup, scenery)))
    return takes


def _anchors(setup: Setup, survey: Survey, span: slice) -> Floats:
    if setup.follows == NOBODY:
        return np.array([setup.anchor])
    path = survey.steady_eyes[span, setup.follows]
    middle, slack = np.median(path, axis=0), _SLACK * 2 * setup.slope * dist(setup.lens, setup.anchor)
    strayed = np.linalg.norm(path - middle, axis=1, keepdims=True)
    if strayed.max() <= 1.3 * slack:
        return np.asarray(middle[None])
    return np.asarray(middle + (path - middle) * (1 - slack / np.maximum(strayed, slack)))


def _is_peak(setup: Setup, survey: Survey, span: slice) -> bool:
    is_near = setup.kind == Kind.SINGLE and setup.tightness >= Tightness.MEDIUM_CLOSE
    return is_near and bool(np.median(survey.strengths[span, setup.follows]) > PEAK)


def _cleared(setup: Setup, scenery: Scenery) -> tuple[tuple[float, float], ...]:
    """Only the front wall is ever taken away, by asking to see the floor just inside it."""
    if scenery.room is None or not scenery.is_outside(np.array(setup.lens)):
        return ()
    (x, _, z), (to_x, _, to_z), inside = setup.lens, setup.anchor, scenery.room.front - _INSIDE_THE_WALL
    return ((x + (to_x - x) * (z - inside) / max(z - to_z, z - inside), inside),)
