"""A camera as plain numbers: metres, Y up."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body.quaternions import Y, cross, unit

Size = tuple[int, int]  # width and height in pixels

_FARTHEST = 6000.0
_NEAR_SHARE = 0.04  # of the distance to the target, so that depth keeps its precision at any zoom


@dataclass(frozen=True, slots=True)
class Camera:
    """A perspective camera, given by where it is, the point that it looks at and its field of view."""

    eye: tuple[float, float, float]
    target: tuple[float, float, float]
    fov: float = 30.0  # vertical, in degrees
    # Props are hidden that stand between it and these places on the floor, x and z. None means wherever the cast is.
    cleared: tuple[tuple[float, float], ...] | None = None

    def axes(self) -> Floats:
        """Rows: right, up and backward."""
        back = unit(np.subtract(self.eye, self.target, dtype=float))
        right = unit(cross(Y, back))
        return np.array([right, cross(back, right), back])

    def view_projection(self, size: Size) -> Floats:
        """From world space to OpenGL's clip space, for column vectors."""
        view = np.eye(4)
        view[:3, :3] = self.axes()
        view[:3, 3] = -view[:3, :3] @ self.eye
        near = _NEAR_SHARE * float(np.linalg.norm(np.subtract(self.eye, self.target)))
        far = _FARTHEST + near / _NEAR_SHARE
        zoom = 1 / np.tan(np.radians(self.fov) / 2)
        projection = np.diag([zoom * size[1] / size[0], zoom, (far + near) / (near - far), 0])
        projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
        return np.asarray(projection @ view)

    def project(self, points: Floats, size: Size) -> tuple[Floats, Floats]:
        """Pixels from the top left, and pixels per metre at each point, which is 0 behind the camera."""
        seen = (points - np.array(self.eye)) @ self.axes().T
        depth = -seen[..., 2]
        focal = size[1] / 2 / np.tan(np.radians(self.fov) / 2)
        scale = np.where(depth > 0.05, focal / np.maximum(depth, 0.05), 0.0)
        return np.divide(size, 2) + seen[..., :2] * (1, -1) * scale[..., None], scale
