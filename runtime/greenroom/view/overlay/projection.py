"""Where each figure appears on the screen."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body.quaternions import rotate
from greenroom.motion.body.rig import JOINT
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.cameras.stature import SEATED_FEET
from greenroom.stage.frames.frame import Figure, Frame
from greenroom.stage.frames.labels import head_of
from greenroom.view.overlay.bubble_layout import Box

_SLACK = 0.14  # metres that a head may stray before what hangs on it follows


@dataclass(frozen=True, slots=True)
class ScreenFigure:
    """Where one character is on the screen, in pixels from the top left."""

    figure: Figure
    head: Floats  # (2,), its centre
    radius: float
    anchor: tuple[float, float]  # the top of the head, without its sway
    feet: Floats  # (2,)
    visible: bool  # whether the middle of the head is in the picture

    @property
    def face(self) -> Box:
        x, y = self.head.tolist()
        return x - self.radius, y - self.radius, x + self.radius, y + self.radius


class FigureProjector:
    """Finds where the characters are on the screen. It follows their heads from frame to frame, to steady them."""

    def __init__(self) -> None:
        self._steady: dict[str, Floats] = {}

    def project(self, frame: Frame, camera: Camera, size: Size) -> list[ScreenFigure]:
        """The figures in front of the camera, nearest first."""
        if not frame.figures:
            return []
        offsets, radii = map(np.array, zip(*(head_of(figure.look) for figure in frame.figures), strict=True))
        heads = frame.pose.positions[:, JOINT["head"]] + rotate(frame.pose.rotations[:, JOINT["head"]], offsets)
        names = [figure.name for figure in frame.figures]
        steady = np.array([self._steady.get(name, head) for name, head in zip(names, heads, strict=True)])
        steady = np.clip(steady, heads - _SLACK, heads + _SLACK)
        self._steady = dict(zip(names, steady, strict=True))
        tops = steady + np.outer(radii, (0, 1, 0))
        marks = np.array([(figure.position[0], 0, figure.position[1]) for figure in frame.figures])
        hips = frame.pose.positions[:, JOINT["hips"]] * (1, 0, 1)
        marks = np.clip(marks, hips - 2 * _SLACK, hips + 2 * _SLACK)  # An imported clip may take them far from it.
        marks[:, 2] += [SEATED_FEET * (figure.seated or 0) for figure in frame.figures]
        (head, top, feet), (scale, _, _) = camera.project(np.array([heads, tops, marks]), size)
        radii = radii * scale
        visible = (np.abs(head - np.divide(size, 2)) < np.divide(size, 2)).all(axis=1)
        # Sorted by the marks, because swaying heads would keep changing places.
        order = np.argsort(np.linalg.norm(marks - camera.eye, axis=1).round(3), kind="stable")
        return [
            ScreenFigure(frame.figures[i], head[i], float(radii[i]), tuple(top[i].tolist()), feet[i], bool(visible[i]))
            for i in order
            if scale[i] > 0
        ]
