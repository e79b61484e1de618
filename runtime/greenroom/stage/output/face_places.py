"""Where a posed face is in the world: its outline, its eyes and its mouth."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import sunflower
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.head import make_head
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.motion.body.physique import HEAD_RADII
from greenroom.motion.body.quaternions import rotate
from greenroom.motion.body.rig import EYES, HEAD, JAW
from greenroom.motion.proportions import body_of

FEATURES = ("left_eye", "right_eye", "mouth")
_PAINTED_AT = np.array([(0.054, -0.006), (-0.054, -0.006), (0.0, -0.083)])  # As the face's shaders have them.
_FINENESS = 0.6  # of the head's mesh
_AVATAR_POINTS = 600  # on an ellipsoid, which stands for its head


@dataclass(frozen=True, slots=True)
class _Head:
    points: Floats  # (n, 3), metres in the T-pose: the FEATURES, and then the surface
    on_jaw: Floats  # (n, 1), 0..1
    joints: Floats  # (joints, 3), metres in the T-pose


def face_points(look: Look, positions: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """The FEATURES, and points all over the head without its hair and ears. An avatar's mouth is NaN."""
    head = _head_of(look)
    on_skull, on_jaw = (
        positions[joint] + rotate(rotations[joint], head.points - head.joints[joint]) for joint in (HEAD, JAW)
    )
    points = on_skull + (on_jaw - on_skull) * head.on_jaw
    return points[: len(FEATURES)], points[len(FEATURES) :]


@lru_cache(maxsize=256)
def _head_of(look: Look) -> _Head:
    body = body_of(look)
    if isinstance(look, ImportedLook):
        surface = body.head_centre + sunflower(_AVATAR_POINTS) * HEAD_RADII * body.head_size
        points = np.vstack([body.rest[list(EYES)], np.full(3, np.nan), surface])
        return _Head(points * body.scale, np.zeros((len(points), 1)), body.rest * body.scale)
    mesh = make_head(Fitting(look, body, _FINENESS))
    front = mesh.points[mesh.points[:, 2] > 0]
    depths = front[np.linalg.norm(front[:, :2] - _PAINTED_AT[:, None], axis=-1).argmin(1), 2]
    points = body.head_centre + np.vstack([np.column_stack([_PAINTED_AT, depths]), mesh.points]) * body.head_size
    on_jaw = np.concatenate([np.zeros(len(FEATURES)), mesh.layers["weights"][:, JAW]])
    return _Head(points * body.scale, on_jaw[:, None], body.rest * body.scale)
