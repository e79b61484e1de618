"""Close-ups and two-shots. Like the tableau they follow places and heights, so acting never shakes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.cameras.stature import stature
from greenroom.stage.frames.frame import Figure, Frame

WIDEST_YAW = 48.0  # degrees from the audience's view

_FOV = 23.0
_ABOVE, _ABOVE_WITHOUT_BUBBLES = 0.3, 0.14  # metres of picture over the head
_BELOW, _BELOW_IN_PAIR = 0.74, 0.9  # and from the top of the head down
_REACH = 0.48  # metres beside a mark that stay in the picture
_SHUFFLE = 0.45  # metres still to go; any further is a walk
_ROOM_AHEAD = 1.2  # metres of a walker's way that the shot takes in
_FACE_BELOW_TOP = 0.17
_BODY_RADIUS = 0.42  # with its gestures
_ONLY_GESTURES = 0.1  # the outer part of that radius
_DISTANCE = 2.6  # about that of a close-up's camera
_TOWARD_PARTNER, _TOWARD_COMPANY = 0.34, 0.2
_SWINGS, _PITCHES = (0, -8, 8, -16, 16, -26, 26, -38, 38), (4.0, 13.0, 24.0)


@dataclass(frozen=True, slots=True)
class Angle:
    """The direction from which a close shot is taken, in degrees."""

    yaw: float
    pitch: float
    clear: bool  # whether nobody else is in the way


def is_settled(frame: Frame, index: int) -> bool:
    return (
        not frame.figures[index].leaving and dist(frame.figures[index].position, frame.figures[index].place) <= _SHUFFLE
    )


def choose_angle(frame: Frame, subjects: Sequence[int], partner: int | None = None, on_the_way: bool = False) -> Angle:
    """From the side that they face, swung or raised as little as it takes to see past the others.

    It must do so once everyone has arrived, and with `on_the_way`, where they are now too.
    """
    figures = [frame.figures[index] for index in subjects]
    others = [each for index, each in enumerate(frame.figures) if index not in subjects and not each.leaving]
    if len(figures) == 2:
        left, right = sorted(each.place for each in figures)
        across = np.subtract(right, left)
        ideal = float(np.degrees(np.arctan2(-across[1], across[0])))
    elif partner is not None:
        ideal = _turned(figures[0], [frame.figures[partner]], _TOWARD_PARTNER)
    else:
        ideal = _turned(figures[0], others, _TOWARD_COMPANY)
    ideal = float(np.clip(ideal, -WIDEST_YAW, WIDEST_YAW))
    trials = [(ideal + swing, pitch) for pitch in _PITCHES for swing in _SWINGS if abs(ideal + swing) <= WIDEST_YAW]
    blocked = _obstruction(frame, subjects, np.radians(trials))
    if on_the_way:
        blocked += _obstruction(frame, subjects, np.radians(trials), now=True)
    best = int(np.argmin(blocked))
    return Angle(*trials[best], clear=not blocked[best])


def is_clear(frame: Frame, subjects: Sequence[int], angle: Angle) -> bool:
    """Whether it still is, now that others may have moved."""
    return not _obstruction(frame, subjects, np.radians([(angle.yaw, angle.pitch)]))[0]


def is_hidden_from(frame: Frame, row: int, lens: Sequence[float]) -> bool:
    """Whether someone now stands squarely between a far lens and this face."""
    figure = frame.figures[row]
    x, y, z = np.subtract(lens, (figure.position[0], stature(figure), figure.position[1]))
    angle = np.array([(np.arctan2(x, z), np.arctan2(y, np.hypot(x, z)))])
    return bool(_obstruction(frame, [row], angle, now=True)[0] > _ONLY_GESTURES)


def close_shot(frame: Frame, subjects: Sequence[int], angle: Angle, size: Size, bubbles: bool) -> Shot:
    """Down to about the waist, with room for gestures and, with `bubbles`, for one of those."""
    figures = [frame.figures[index] for index in subjects]
    places, heights = np.array([place for each in figures for place in _way_of(each)]), list(map(stature, figures))
    top = max(heights) + (_ABOVE if bubbles else _ABOVE_WITHOUT_BUBBLES)
    bottom = min(heights) - (_BELOW if len(subjects) == 1 else _BELOW_IN_PAIR)
    yaw = np.radians(angle.yaw)
    width = float(np.ptp(places @ (np.cos(yaw), -np.sin(yaw)))) + 2 * _REACH
    distance = max(top - bottom, width / 1.6) / 2 / np.tan(np.radians(_FOV) / 2)
    # A narrow picture widens the lens rather than backing into whoever is behind the camera.
    seen = max(top - bottom, width * size[1] / size[0])
    fov = float(2 * np.degrees(np.arctan(seen / 2 / distance)))
    x, z = places.mean(axis=0).tolist()
    target = x, (top + bottom) / 2 - 0.15 * (seen - top + bottom), z
    names = tuple(each.name for each in figures)
    kept = tuple((each.position[0], stature(each), each.position[1]) for each in figures)
    return Shot(target, float(distance), angle.pitch, fov, max(heights) - _FACE_BELOW_TOP, angle.yaw, names, kept)


def _way_of(figure: Figure) -> Floats:
    """(2, 2): where it is, and as far toward its place as the shot leaves room for."""
    share = _ROOM_AHEAD / max(dist(figure.position, figure.place), _ROOM_AHEAD)
    return np.asarray(figure.position + np.outer((0, share), np.subtract(figure.place, figure.position)))


def _turned(figure: Figure, toward: Sequence[Figure], share: float) -> float:
    facing = (figure.facing + 180) % 360 - 180
    if not toward:
        return facing
    x, z = (np.array([each.place for each in toward]) - figure.place).T
    turns = (np.degrees(np.arctan2(x, z)) - facing + 180) % 360 - 180
    return facing + share * float(np.clip(turns, -90, 90).mean())


def _obstruction(frame: Frame, subjects: Sequence[int], angles: Floats, now: bool = False) -> Floats:
    """For each yaw and pitch, how deeply the lines to the faces cut the others' bodies, at their places or `now`."""
    spots = [each.position if now else each.place for each in frame.figures]
    tops = np.array([(x, stature(each), z) for each, (x, z) in zip(frame.figures, spots, strict=True)])
    faces = tops[list(subjects)] - (0, _FACE_BELOW_TOP, 0)
    blockers = tops[[index not in subjects and not each.leaving for index, each in enumerate(frame.figures)]]
    yaw, pitch = angles.T[:, :, None, None]
    x, y, z = np.moveaxis(blockers - faces[:, None], -1, 0)
    nearer, aside = x * np.sin(yaw) + z * np.cos(yaw), np.abs(x * np.cos(yaw) - z * np.sin(yaw))
    between = (nearer > 0.15) & (nearer < 2 * _DISTANCE) & (y + 0.15 > nearer * np.tan(pitch))
    return np.asarray((np.maximum(_BODY_RADIUS - aside, 0) * between).sum(axis=(1, 2)))
