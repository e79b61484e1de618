"""Looking through setups: who is in each picture, how large, and what is in the way.

A picture's units are halves of its height, from its middle. A person is a ball for the head over an upright strip.
"""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.stage.cameras.film.scenery import Scenery
from greenroom.stage.cameras.film.setups import Setups, aimed
from greenroom.stage.cameras.film.survey import Survey

_FACE, _BODY, _FACE_BELOW_EYES = 0.62, 1.3, 0.2  # in radii of the head; the first two are half widths
_LENS_ROOM = 0.55  # metres from the middle of anyone's body
_NEAREST = 0.15  # metres of depth
_SAME_PLACE = 0.15  # metres; the scenery hides what it did, until someone has moved so far
_SUBTITLES = -0.5  # They may reach this high.
_PROBES = np.array([(-0.85, 0.3), (-0.6, -0.4), (-0.35, 0.3), (0, -0.7), (0.35, 0.3), (0.6, -0.4), (0.85, 0.3)])
_BODY_PROBES = np.array([(0, -0.2), (0, -0.6)])  # under the subject
_FOREGROUND, _BEFORE_BODY = 0.6, 0.85  # of the way to the subject


@dataclass(frozen=True, slots=True, eq=False)
class Views:
    """What several setups see. Arrays are (setups, samples, people), and 0..1 unless they say otherwise."""

    aspect: float
    x: Floats  # of the eyes, in the picture
    y: Floats
    sizes: Floats  # the head's width, against the side of a square with the picture's area
    framed: Floats  # how much of the face is in the picture and above the subtitles
    in_view: Bools  # whether any of the person is in the picture
    hidden: Floats  # how much of the face is behind someone or something
    turned: Floats  # degrees by which the face points away from the lens; positive toward the picture's right
    depths: Floats  # metres
    areas: Floats  # the share of the picture that the person covers
    collides: Bools  # (setups, samples), whether the lens is in a person or the scenery
    scenery_in_front: Floats  # (setups,), the share of the picture that near scenery covers
    past_the_set: Floats  # (setups,), metres by which a view from outside a room overshoots its sides


def look_through(setups: Setups, survey: Survey, samples: Ints, scenery: Scenery, aspect: float) -> Views:
    lenses, present, radii = setups.lenses[:, None], survey.present[samples], survey.radii[samples]
    anchors = np.repeat(setups.anchors[:, None], len(samples), axis=1)
    anchors[setups.is_lone] = survey.steady_eyes[samples][:, setups.follows[setups.is_lone]].swapaxes(0, 1)
    axes = aimed(anchors - lenses, (setups.spots * setups.slopes[:, None])[:, None])

    def project(points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        right, up, depth = (axes @ (points[samples] - lenses[:, None]).swapaxes(-1, -2)).transpose(2, 0, 1, 3)
        scale = 1 / (np.maximum(depth, _NEAREST) * setups.slopes[:, None, None])
        return right * scale, up * scale, radii * scale, depth

    x, y, _, _ = project(survey.eyes)
    head_x, head_y, radius, depths = project(survey.heads)
    body_x = project(survey.chests)[0]
    there = present & (depths > _NEAREST)
    face, face_y, neck = _FACE * radius, y - _FACE_BELOW_EYES * radius, head_y - 0.9 * radius
    margins = np.minimum(aspect - np.abs(x), np.minimum(1 - face_y, face_y - _SUBTITLES))
    areas = _area(head_x, 0.9 * radius, neck, head_y + radius, aspect) + _area(body_x, _BODY * radius, -1, neck, aspect)

    hidden = np.zeros_like(x)
    for other in np.flatnonzero(present.any(axis=0)):
        of = np.s_[..., other, None]
        by_head = radius[of] - np.sqrt((x - head_x[of]) ** 2 + (face_y - head_y[of]) ** 2)
        by_body = np.minimum(_BODY * radius[of] - np.abs(x - body_x[of]), neck[of] - face_y)
        cover = (np.maximum(by_head, by_body) + face) / (2 * face)
        np.maximum(hidden, cover * (there[of] & (depths[of] < depths)), out=hidden)
    framed = np.clip((margins + face) / (2 * face), 0, 1) * there
    hidden = np.maximum(np.minimum(hidden, 1), _behind_scenery(setups, survey, samples, scenery, there & (areas > 0)))

    to_lens = lenses[:, None] - survey.chests[samples]
    turned = np.degrees(survey.face_yaws[samples] - np.arctan2(to_lens[..., 0], to_lens[..., 2]))
    turned = (turned + 180) % 360 - 180
    turned *= np.where(survey.meets_lens[samples] & (np.abs(turned) < 90), 0.2, 1)
    is_near = np.hypot(to_lens[..., 0], to_lens[..., 2]) < _LENS_ROOM
    in_person = present & is_near & (lenses[..., None, 1] < survey.heads[samples, :, 1] + _LENS_ROOM)
    return Views(
        aspect=aspect,
        x=x,
        y=y,
        sizes=radius / np.sqrt(aspect),
        framed=framed,
        in_view=there & (areas > 0),
        hidden=hidden,
        turned=turned,
        depths=depths,
        areas=areas * there,
        collides=in_person.any(axis=-1) | scenery.touches(setups.lenses)[:, None],
        scenery_in_front=_scenery_in_front(setups, axes[:, 0], scenery, aspect),
        past_the_set=_past_the_set(setups, axes[:, 0], scenery, aspect),
    )


def _area(middle: Floats, half_width: Floats, low: Floats | float, high: Floats, aspect: float) -> Floats:
    width = np.minimum(middle + half_width, aspect) - np.maximum(middle - half_width, -aspect)
    return np.asarray(np.maximum(width, 0) * np.maximum(np.minimum(high, 1) - np.maximum(low, -1), 0) / (4 * aspect))


def _behind_scenery(setups: Setups, survey: Survey, samples: Ints, scenery: Scenery, in_view: Bools) -> Bools:
    """Rays are costly, so only those in view are tried, and someone who keeps still is tried once."""
    faces = survey.steady_eyes[samples] - survey.radii[samples][..., None] * (0, _FACE, 0)
    cells = np.rint((faces - faces[0]) / (2 * _SAME_PLACE))
    is_new = np.ones(faces.shape[:2], bool)
    is_new[1:] = (cells[1:] != cells[:-1]).any(axis=-1)
    points, tried = faces.swapaxes(0, 1)[is_new.T], np.asarray(in_view.any(axis=1))[:, np.nonzero(is_new.T)[0]]
    rows, columns = np.nonzero(tried)
    blocked = np.zeros_like(tried)
    blocked[tried] = scenery.blocks(setups.lenses[rows], points[columns])
    return blocked[:, np.cumsum(is_new.T).reshape(is_new.T.shape).T - 1]


def _rays(setups: Setups, axes: Floats, spots: Floats, aspect: float) -> Floats:
    """(setups, spots, 3), each one metre deep. Spots run from -1 to 1 each way."""
    tangents = spots * (aspect, 1) * setups.slopes[:, None, None]
    return np.asarray(axes[:, None, 2] + tangents @ axes[:, :2])


def _scenery_in_front(setups: Setups, axes: Floats, scenery: Scenery, aspect: float) -> Floats:
    to_body = _BODY_PROBES + setups.spots[:, None] * (1 / aspect, 0)
    rays = _rays(setups, axes, _PROBES, aspect) * _FOREGROUND, _rays(setups, axes, to_body, aspect) * _BEFORE_BODY
    reach = np.linalg.norm(setups.anchors - setups.lenses, axis=1)
    ends = setups.lenses[:, None] + np.concatenate(rays, axis=1) * reach[:, None, None]
    blocked = scenery.blocks(setups.lenses[:, None], ends)
    blocked[~setups.is_lone, len(_PROBES) :] = False
    return np.asarray(blocked.mean(axis=1))


def _past_the_set(setups: Setups, axes: Floats, scenery: Scenery, aspect: float) -> Floats:
    if scenery.room is None:
        return np.zeros(len(axes))
    edges = _rays(setups, axes, np.array([(-1.0, 0.0), (1.0, 0.0)]), aspect)
    outside = np.maximum(setups.lenses[:, 2:] - scenery.room.front, 0)
    across = setups.lenses[:, :1] + edges[..., 0] * outside / np.maximum(-edges[..., 2], 1e-3)
    return np.asarray(np.maximum(np.abs(across).max(axis=1) - scenery.room.width / 2, 0))
