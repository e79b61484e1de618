"""Where the camera stands: a tableau of the whole cast, which the user may orbit and zoom."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.content.builds import builds
from greenroom.stage.frame import Figure
from greenroom.view.camera import Camera, Size

_FOV = 30.0  # degrees across the picture's shorter side, or a little more
_REACH = 0.45  # metres around a mark that gestures fill
_HAIR = 0.08
_SIDES = 0.97
_LOWEST, _HIGHEST = -0.88, 0.52  # the band that the cast fills, from -1 to 1: tags go below it and bubbles above
_HIGHEST_WITHOUT_BUBBLES = 0.84
_PITCHES = (0.0, 80.0)
_FARTHEST_ZOOM = 5.0
_NEAREST = 1.2  # metres


@dataclass(frozen=True, slots=True)
class Shot:
    """A camera by what it looks at. Angles are degrees; a yaw of 0 is the audience's view."""

    target: tuple[float, float, float]
    distance: float
    pitch: float
    fov: float
    head_height: float  # where the target rises to, as the camera closes in

    def blend(self, other: "Shot", share: float) -> "Shot":
        here, there = ([*shot.target, shot.distance, shot.pitch, shot.head_height] for shot in (self, other))
        if np.allclose(here, there, rtol=0, atol=1e-3):
            return other
        x, y, z, distance, pitch, head_height = (np.add(here, np.subtract(there, here) * share)).tolist()
        return Shot((x, y, z), distance, pitch, other.fov, head_height)


@dataclass(slots=True)
class Orbit:
    """The user's departure from a shot."""

    yaw: float = 0.0
    pitch: float = 0.0
    zoom: float = 1.0  # a factor on the distance
    slide: tuple[float, float] = (0.0, 0.0)  # x and z, in metres

    def turn(self, shot: Shot, yaw: float, pitch: float) -> None:
        self.yaw = (self.yaw + yaw) % 360
        self.pitch = min(max(self.pitch + pitch, _PITCHES[0] - shot.pitch), _PITCHES[1] - shot.pitch)

    def approach(self, shot: Shot, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, _NEAREST / shot.distance), _FARTHEST_ZOOM)

    def pan(self, shot: Shot, share: float) -> None:
        """Move to the right by a share of the picture's height."""
        metres = share * 2 * shot.distance * self.zoom * np.tan(np.radians(shot.fov) / 2)
        moved = np.add(self.slide, metres * np.array([np.cos(np.radians(self.yaw)), -np.sin(np.radians(self.yaw))]))
        x, z = np.clip(moved, -shot.distance, shot.distance).tolist()
        self.slide = x, z

    def blend(self, other: "Orbit", share: float) -> "Orbit":
        here, there = (np.array([each.yaw, each.pitch, each.zoom, *each.slide]) for each in (self, other))
        change = there - here
        change[0] = (change[0] + 180) % 360 - 180
        yaw, pitch, zoom, x, z = (there if np.abs(change).max() < 1e-3 else here + change * share).tolist()
        return Orbit(yaw, pitch, zoom, (x, z))

    def camera(self, shot: Shot) -> Camera:
        yaw, pitch = np.radians([self.yaw, np.clip(shot.pitch + self.pitch, *_PITCHES)])
        height = float(np.interp(self.zoom, (0.35, 1), (shot.head_height, shot.target[1])))
        target = shot.target[0] + self.slide[0], height, shot.target[2] + self.slide[1]
        back = np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
        return Camera(tuple((target + back * shot.distance * self.zoom).tolist()), target, shot.fov)


def tableau(figures: Sequence[Figure], size: Size, bubbles: bool = True) -> Shot:
    """The closest view of everyone from the audience's side. It follows marks and heights, so acting never moves it."""
    staying = [each for each in figures if not each.leaving]
    marks = tuple((*each.place, each.look.height or builds().ages[each.look.age].height) for each in staying)
    return _tableau(marks or ((0.0, 0.0, 1.7),), size[0] / size[1], _HIGHEST if bubbles else _HIGHEST_WITHOUT_BUBBLES)


@lru_cache(maxsize=16)
def _tableau(marks: tuple[tuple[float, float, float], ...], aspect: float, highest: float) -> Shot:
    x, z, height = np.array(marks).T
    centre = np.array([(x.min() + x.max()) / 2, 0, (z.min() + z.max()) / 2])
    corners = [
        (x + side * _REACH, y, z + front) for side in (-1, 1) for y, front in ((0 * x, 0.2), (height + _HAIR, 0))
    ]
    points = np.concatenate([np.column_stack(corner) for corner in corners]) - centre
    # A deep cast is seen from higher up, so that the front row does not hide the back.
    pitch = float(np.interp(np.ptp(z), (1.5, 8), (4.5, 24)))
    sine, cosine = np.sin(np.radians(pitch)), np.cos(np.radians(pitch))
    up, near = points[:, 1] * cosine - points[:, 2] * sine, points[:, 1] * sine + points[:, 2] * cosine
    slope = np.tan(np.radians(_FOV) / 2) * max(1.0, min(1.15 / aspect, 2.6))

    # The eye is `back` along the line of sight and `lift` above it. Each edge of the band bounds one mix of the two.
    top, bottom = highest * slope, _LOWEST * slope
    above, below = np.max(up + top * near), np.min(up + bottom * near)
    back = max((above - below) / (top - bottom), np.max(near + np.abs(points[:, 0]) / (_SIDES * slope * aspect)))
    lift = 0.35 * (above - top * back) + 0.65 * (below - bottom * back)
    target = float(centre[0]), float(lift / cosine), float(centre[2])
    distance = float(back - lift * sine / cosine)
    return Shot(target, distance, pitch, float(2 * np.degrees(np.arctan(slope))), float(height.mean()) - 0.15)
