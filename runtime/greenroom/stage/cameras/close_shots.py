"""Close-ups and two-shots. Like the tableau they follow marks and heights, so acting never shakes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body.rig import JOINT
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.cameras.stature import stature
from greenroom.stage.frames.frame import Figure, Frame

WIDEST_YAW = 48.0  # degrees from the audience's view

_FOV = 23.0
_ABOVE, _ABOVE_WITHOUT_BUBBLES = 0.3, 0.14  # metres of picture over the head
_BELOW, _BELOW_IN_PAIR = 0.74, 0.9  # and from the top of the head down
_REACH = 0.48  # metres beside a mark that stay in the picture
_OFF_MARK = 0.3  # metres that the hips stray in acting; any further is a walk
_FACE_BELOW_TOP = 0.17
_BODY_RADIUS = 0.42  # with its gestures
_DISTANCE = 2.6  # about that of a close-up's camera
_TOWARD_PARTNER, _TOWARD_COMPANY = 0.34, 0.2
_SWINGS, _PITCHES = (0, -8, 8, -16, 16, -26, 26, -38, 38), (4.0, 13.0, 24.0)


@dataclass(frozen=True, slots=True)
class Angle:
    """The direction from which a close shot is taken, in degrees."""

    yaw: float
    pitch: float
    clear: bool  # whether nobody else is in the way


def is_on_mark(frame: Frame, index: int) -> bool:
    return not frame.figures[index].leaving and bool(np.allclose(_standing(frame, index), frame.figures[index].place))


def choose_angle(frame: Frame, subjects: Sequence[int], partner: int | None = None) -> Angle:
    """From the side that they face, swung or raised as little as it takes to see past the others."""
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
    faces = np.array([(each.place[0], stature(each) - _FACE_BELOW_TOP, each.place[1]) for each in figures])
    blockers = np.array([(each.place[0], stature(each), each.place[1]) for each in others]).reshape(-1, 3)
    trials = [(ideal + swing, pitch) for pitch in _PITCHES for swing in _SWINGS if abs(ideal + swing) <= WIDEST_YAW]
    blocked = _obstruction(faces, blockers, np.radians(trials))
    best = int(np.argmin(blocked))
    return Angle(*trials[best], clear=not blocked[best])


def close_shot(frame: Frame, subjects: Sequence[int], angle: Angle, size: Size, bubbles: bool) -> Shot:
    """Down to about the waist, with room for gestures and, with `bubbles`, for one of those."""
    places = np.array([_standing(frame, index) for index in subjects])
    heights = [stature(frame.figures[index]) for index in subjects]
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
    names = tuple(frame.figures[index].name for index in subjects)
    return Shot(target, float(distance), angle.pitch, fov, max(heights) - _FACE_BELOW_TOP, angle.yaw, names)


def _standing(frame: Frame, index: int) -> Floats:
    """The mark, taken along by someone who is still walking to it."""
    hips = frame.pose.positions[index, JOINT["hips"], ::2]
    return np.asarray(np.clip(frame.figures[index].place, hips - _OFF_MARK, hips + _OFF_MARK))


def _turned(figure: Figure, toward: Sequence[Figure], share: float) -> float:
    facing = (figure.facing + 180) % 360 - 180
    if not toward:
        return facing
    x, z = (np.array([each.place for each in toward]) - figure.place).T
    turns = (np.degrees(np.arctan2(x, z)) - facing + 180) % 360 - 180
    return facing + share * float(np.clip(turns, -90, 90).mean())


def _obstruction(faces: Floats, blockers: Floats, angles: Floats) -> Floats:
    """For each yaw and pitch, how deeply the lines to the faces cut the bodies, given by the tops of their heads."""
    yaw, pitch = angles.T[:, :, None, None]
    x, y, z = np.moveaxis(blockers - faces[:, None], -1, 0)
    nearer, aside = x * np.sin(yaw) + z * np.cos(yaw), np.abs(x * np.cos(yaw) - z * np.sin(yaw))
    between = (nearer > 0.15) & (nearer < 2 * _DISTANCE) & (y + 0.15 > nearer * np.tan(pitch))
    return np.asarray((np.maximum(_BODY_RADIUS - aside, 0) * between).sum(axis=(1, 2)))
