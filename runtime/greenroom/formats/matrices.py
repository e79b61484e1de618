"""Between matrices for column vectors, and translation, rotation and scale. Leading axes broadcast."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body import quaternions as q


def rotation_matrix(rotations: Floats) -> Floats:
    return q.rotate(rotations[..., None, :], np.eye(3)).mT


def quaternion(matrix: Floats) -> Floats:
    """Of (..., 3, 3) rotation matrices."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrix, (-2, -1), (0, 1))
    # Each row is the answer times one of its components. The largest is the most exact.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    rows = np.moveaxis(rows, (0, 1), (-2, -1))
    best = np.diagonal(rows, axis1=-2, axis2=-1).argmax(-1)
    return q.unit(np.take_along_axis(rows, best[..., None, None], -2)[..., 0, :])


def compose(translations: Floats, rotations: Floats, scales: Floats) -> Floats:
    matrices = np.zeros((*rotations.shape[:-1], 4, 4))
    matrices[..., :3, :3] = rotation_matrix(rotations) * scales[..., None, :]
    matrices[..., :3, 3], matrices[..., 3, 3] = translations, 1
    return matrices


def decompose(matrices: Floats) -> tuple[Floats, Floats, Floats]:
    """Translations, rotations and scales. A mirror shows as a negative X scale."""
    axes = matrices[..., :3, :3].mT
    scales = q.length(axes)
    scales[..., 0] *= np.where(np.linalg.det(axes) < 0, -1, 1)
    turned = q.unit(axes) * np.sign(scales)[..., None]
    return matrices[..., :3, 3], quaternion(turned.mT), scales
