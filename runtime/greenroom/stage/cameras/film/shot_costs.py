"""What it costs, for each second, to be on a setup: as a picture, and as a way to tell the story.

The weights are our tuning. Missing the face of someone who has just begun to speak costs about 2.
"""

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.stage.cameras.film.interest import PEAK, Interest
from greenroom.stage.cameras.film.scenery import Scenery
from greenroom.stage.cameras.film.setups import Kind, Setups, Tightness
from greenroom.stage.cameras.film.survey import SAMPLE_SECONDS, Survey
from greenroom.stage.cameras.film.views import Views

FORBIDDEN = 200.0  # It is finite, so that some edit always exists.

_SUBJECT_LOST, _ONE_LOST_FROM_WIDE, _SPEAKER_HIDDEN, _APPEARS = 14.0, 3.0, 12.0, 6.0
# Each pair of tuples is a curve: some measure, and what it costs or is worth.
_LONE_TURNED = (0, 40, 65, 90, 130), (0, 0, 0.35, 1.6, 5.0)
_GROUP_TURNED = (55, 95, 130), (0, 0.25, 1.6)
_FACE_READS = (60, 95, 135), (1.0, 0.7, 0.1)  # by degrees turned away
_SIZE_READS = (0.015, 0.06, 0.12, 0.2), (0.25, 0.55, 0.85, 1.0)  # by Views.sizes
_TOO_SMALL = (0.02, 0.04, 0.08), (1.0, 0.4, 0)
_LOOKING_OUT = (8, 35), (0, 1.2)  # by degrees turned toward the nearer edge
_PANNING = (0.05, 0.25, 1.0), (0, 0.5, 4.0)  # by picture heights a second
_OFF_SPOT = (0.12, 0.3), (0, 3.0)
_RESIZED = (0.15, 0.5), (0, 2.0)  # by the logarithm of the change in distance
_SHOULDER = (0.0, 0.04, 0.08, 0.27, 0.36), (0.9, 0.5, 0, 0, 3.0)  # by the share of the picture that it covers
_ONLY_A_NOSE = (0.62, 0.85), (0, 0.9)  # by how far out the near eyes are, as a share of half the width
# By degrees from the audience's side. Sets are dressed and lit for it, and a flat backdrop has no other.
_YAW_IN_ROOM = (20, 90, 180), (0, 0.15, 0.45)
_YAW_IN_THE_OPEN = (30, 90, 180), (0, 0.25, 1.2)
_YAW_WITH_BACKDROP = (25, 55, 90), (0, 0.6, 6.0)
_INTRUDING = (0.55, 0.8, 1.05), (9.0, 2.0, 0.6)  # for the whole picture, by depth against the subject's
_BACKGROUND = 1.4  # times the subject's depth
_ANOTHER_FACE, _HALF_A_FACE, _PAST_THE_SET = 0.15, 0.35, 2.0
_SCENERY_IN_FRONT = np.array([1.5, 3.0, 5.0, 5.0])  # by Kind
_KIND_BIAS, _FEATURED = np.array([0.45, 0.35, 0.0, 0.12]), np.array([0.66, 0.74, 1.0, 1.0])  # by Kind
_INCIDENTAL, _NEARLY_WIDE = 0.4, 0.3
_WANTED_TIGHTNESS = (0.15, 0.45, PEAK - 0.01, PEAK + 0.05), (1.6, 2.0, 2.2, 3.0)  # by the strength of feeling
_PER_STEP_OF_SIZE, _UNEARNED_CLOSE_UP, _MISSED_PEAK = 0.3, 0.5, 0.45


def picture_costs(
    setups: Setups, views: Views, survey: Survey, wants: Interest, samples: Ints, scenery: Scenery
) -> Floats:
    """(setups, samples)."""
    in_scene = wants.in_scene[samples]
    subjects = np.where(setups.is_wide[:, None, None], in_scene, setups.subjects[:, None])
    count = np.maximum(subjects.sum(axis=-1), 1)
    lost = (1 - views.framed * (1 - views.hidden)) * subjects
    costs = np.where(
        setups.is_wide[:, None],
        _ONE_LOST_FROM_WIDE * lost.sum(axis=-1) / np.sqrt(count),
        _SUBJECT_LOST * lost.max(axis=-1, initial=0),
    )
    costs += _SPEAKER_HIDDEN * (views.hidden * views.framed * wants.speaking[samples]).sum(axis=-1)
    turned = (np.interp(np.abs(views.turned), *_GROUP_TURNED) * subjects).sum(axis=-1) / count
    small = (np.interp(views.sizes, *_TOO_SMALL) * subjects).sum(axis=-1) / count
    costs += (turned + small) * ~setups.is_lone[:, None]
    costs += _intruders(setups, views, subjects) * ~setups.is_wide[:, None]
    if setups.is_lone.any():
        costs[setups.is_lone] += _lone_costs(setups, views, survey, samples)

    before, after = (survey.present[np.clip(samples + step, 0, len(survey) - 1)] for step in (-1, 1))
    costs += _APPEARS * (views.in_view * (1 - views.hidden) * ~(before & after)).sum(axis=-1)
    x, _, z = (setups.lenses - setups.anchors).T
    by_yaw = _YAW_WITH_BACKDROP if scenery.is_flat else _YAW_IN_ROOM if scenery.room else _YAW_IN_THE_OPEN
    fixed = setups.biases + np.interp(np.degrees(np.abs(np.arctan2(x, z))), *by_yaw)
    fixed += _SCENERY_IN_FRONT[setups.kinds] * views.scenery_in_front + _PAST_THE_SET * np.minimum(
        views.past_the_set, 3
    )
    return np.asarray(costs + fixed[:, None] + FORBIDDEN * views.collides)


def story_costs(setups: Setups, views: Views, survey: Survey, wants: Interest, samples: Ints) -> Floats:
    """(setups, samples)."""
    faces = wants.faces[samples]
    reads = np.interp(np.abs(views.turned), *_FACE_READS) * np.interp(views.sizes, *_SIZE_READS)
    # Someone who merely happens to be in another's shot is not what the audience looks at.
    featured = np.where(setups.subjects | setups.is_wide[:, None], _FEATURED[setups.kinds, None], _INCIDENTAL)[:, None]
    costs = (faces * (1 - views.framed * (1 - views.hidden) * reads * featured)).sum(axis=-1)
    in_scene = wants.in_scene[samples]
    nearly_wide = _NEARLY_WIDE * (views.framed * in_scene).sum(axis=-1) / np.maximum(in_scene.sum(axis=-1), 1)
    costs += wants.wide[samples] * (1 - nearly_wide) * ~setups.is_wide[:, None] + _KIND_BIAS[setups.kinds, None]

    strengths = survey.strengths[samples]
    at_peak = ((strengths > PEAK) & (wants.speaking | wants.reacting)[samples]).any(axis=-1)
    costs += _MISSED_PEAK * at_peak * np.where(setups.is_lone, setups.tightness < Tightness.MEDIUM_CLOSE, 1.5)[:, None]
    costs += wants.together[samples] * setups.is_lone[:, None]
    who, tightness = setups.follows[setups.is_lone], setups.tightness[setups.is_lone, None]
    wanted = np.maximum(np.interp(strengths, *_WANTED_TIGHTNESS), Tightness.MEDIUM_CLOSE * wants.reacting[samples])
    wanted = np.where(wants.walking[samples], Tightness.FULL, wanted)[:, who].T
    unearned = (tightness == Tightness.CLOSE) & (strengths[:, who].T <= PEAK)
    costs[setups.is_lone] += _PER_STEP_OF_SIZE * np.abs(tightness - wanted) + _UNEARNED_CLOSE_UP * unearned
    return np.asarray(costs)


def _intruders(setups: Setups, views: Views, subjects: Floats) -> Floats:
    """Others who fill the foreground, or whose faces draw the eye, above all when the picture's edge cuts them."""
    others = ~np.asarray(subjects, bool)
    is_over = setups.kinds == Kind.OVER
    others[is_over, :, setups.pairs[is_over, 1]] = False
    nearest = np.where(subjects, views.depths, np.inf).min(axis=-1, keepdims=True, initial=np.inf)
    weights = np.interp(views.depths / nearest, *_INTRUDING)
    faces = views.framed * (_ANOTHER_FACE + _HALF_A_FACE * 4 * (1 - views.framed)) * (1 - views.hidden)
    return np.asarray(((weights * views.areas + faces * (views.depths < _BACKGROUND * nearest)) * others).sum(axis=-1))


def _lone_costs(setups: Setups, views: Views, survey: Survey, samples: Ints) -> Floats:
    rows = np.flatnonzero(setups.is_lone)
    who, spots = setups.follows[rows], setups.spots[rows]
    turned = views.turned[rows, :, who]
    costs = np.interp(np.abs(turned), *_LONE_TURNED)
    costs += np.interp(turned * np.sign(spots[:, :1]), *_LOOKING_OUT)
    off_spot = np.hypot(views.x[rows, :, who] - spots[:, :1], views.y[rows, :, who] - spots[:, 1:])
    costs += np.interp(off_spot, *_OFF_SPOT)

    distances = np.linalg.norm(setups.anchors - setups.lenses, axis=1)[rows, None]
    steps = survey.steady_eyes[np.minimum(samples + 1, len(survey) - 1)] - survey.steady_eyes[samples]
    speeds = np.linalg.norm(steps, axis=-1)[:, who].T / SAMPLE_SECONDS
    is_full = setups.tightness[rows, None] == Tightness.FULL
    leeway = np.where(is_full, 0.3, 1.0)
    costs += np.interp(leeway * speeds / (2 * distances * setups.slopes[rows, None]), *_PANNING)
    costs += np.interp(
        np.sqrt(leeway) * np.abs(np.log(np.abs(views.depths[rows, :, who]) / distances + 1e-9)), *_RESIZED
    )

    is_over = setups.kinds[rows] == Kind.OVER
    shoulder = rows[is_over], slice(None), setups.pairs[rows[is_over], 1]
    costs[is_over] += np.interp(views.areas[shoulder], *_SHOULDER)
    costs[is_over] += np.interp(np.abs(views.x[shoulder]) / views.aspect, *_ONLY_A_NOSE)
    return np.asarray(costs)
