"""A shot, and the user's orbit around it."""

from dataclasses import dataclass, field
from math import cos, radians, sin

import numpy as np

from greenroom.stage.cameras.camera import Camera

_PITCHES = (0.0, 80.0)
_FARTHEST_ZOOM = 5.0
_CLOSEST_ZOOM = 0.35  # By this zoom, the target has risen to the heads.
_NEAREST = 1.2  # metres


@dataclass(frozen=True, slots=True)
class Shot:
    """A camera position, given by the point that it looks at and its distance and direction from there.

    Angles are degrees, and a yaw of 0 is the audience's view.
    """

    target: tuple[float, float, float]
    distance: float
    pitch: float
    fov: float
    head_height: float  # where the target rises to, as the camera closes in
    yaw: float = 0.0
    subjects: tuple[str, ...] = ()  # none in a tableau
    kept: tuple[tuple[float, float, float], ...] = field(default=(), compare=False)  # in view, even while it moves
    take: float = 0.0  # A change of it is a cut, as a change of subjects is.

    def cuts_to(self, following: "Shot") -> bool:
        return (self.subjects, self.take) != (following.subjects, following.take)

    def camera(self) -> Camera:
        return Orbit().camera(self)


@dataclass(slots=True)
class Orbit:
    """How far the user has turned, zoomed and panned away from a shot."""

    yaw: float = 0.0
    pitch: float = 0.0
    zoom: float = 1.0  # a factor on the distance
    slide: tuple[float, float] = (0.0, 0.0)  # x and z, in metres

    def turn(self, shot: Shot, yaw: float, pitch: float) -> None:
        self.yaw = (self.yaw + yaw) % 360
        self.pitch = min(max(self.pitch + pitch, _PITCHES[0] - shot.pitch), _PITCHES[1] - shot.pitch)

    def approach(self, shot: Shot, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, _NEAREST / shot.distance), _FARTHEST_ZOOM)

    def pan(self, shot: Shot, right: float, forward: float = 0.0) -> None:
        """Move over the ground, by shares of the picture's height."""
        metres = 2 * shot.distance * self.zoom * np.tan(np.radians(shot.fov) / 2)
        yaw = np.radians(shot.yaw + self.yaw)
        moved = np.add(
            self.slide,
            metres * np.array([[np.cos(yaw), -np.sin(yaw)], [-np.sin(yaw), -np.cos(yaw)]]) @ (right, forward),
        )
        x, z = np.clip(moved, -shot.distance, shot.distance).tolist()
        self.slide = x, z

    def blend(self, other: "Orbit", share: float) -> "Orbit":
        here, there = (np.array([each.yaw, each.pitch, each.zoom, *each.slide]) for each in (self, other))
        change = there - here
        change[0] = (change[0] + 180) % 360 - 180
        yaw, pitch, zoom, x, z = (there if np.abs(change).max() < 1e-3 else here + change * share).tolist()
        return Orbit(yaw, pitch, zoom, (x, z))

    def camera(self, shot: Shot) -> Camera:
        yaw = radians(shot.yaw + self.yaw)
        pitch = radians(min(max(shot.pitch + self.pitch, _PITCHES[0]), _PITCHES[1]))
        closeness = min(max((1 - self.zoom) / (1 - _CLOSEST_ZOOM), 0.0), 1.0)
        x, z = shot.target[0] + self.slide[0], shot.target[2] + self.slide[1]
        y, away = shot.target[1] + (shot.head_height - shot.target[1]) * closeness, shot.distance * self.zoom
        eye = x + away * sin(yaw) * cos(pitch), y + away * sin(pitch), z + away * cos(yaw) * cos(pitch)
        return Camera(eye, (x, y, z), shot.fov)
