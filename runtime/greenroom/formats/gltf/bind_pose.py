"""The pose in which a skin was modelled, which a file's nodes may have left."""

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.formats.gltf.meshes import skin_matrices
from greenroom.formats.gltf.reader import Gltf
from greenroom.formats.matrices import compose, decompose, rotation_matrix
from greenroom.motion.body import quaternions as q

_SAME_POSE = np.radians(2)


def bind_pose(gltf: Gltf, skin: int, trusted: Bools, depths: list[int]) -> Floats | None:
    """The nodes' world matrices, from the `trusted` ones. None if they are in that pose, or if it is distorted."""
    nodes = gltf.nodes
    joints, moved = skin_matrices(gltf, skin, nodes.world)
    joints, moved = joints[trusted[joints]], moved[trusted[joints]]
    if not len(joints):
        return None
    moved[:, 3] = 0, 0, 0, 1
    _, turns, scales = decompose(moved)
    top = np.take(depths, joints).argmin()
    if not scales.all() or not np.allclose(scales / scales[top, 0], 1, atol=0.02):
        return None
    if q.angle_between(turns, turns[top]).max() < _SAME_POSE:
        return None
    whole = np.eye(4)
    whole[:3, :3] = _squared(rotation_matrix(turns[top])) * scales[top]
    known = dict(zip(joints.tolist(), whole @ np.linalg.pinv(moved) @ nodes.world[joints], strict=True))
    local, world = compose(nodes.translations, nodes.rotations, nodes.scales), nodes.world.copy()
    for node in nodes.order:
        if node in known or nodes.parents[node] >= 0:
            world[node] = known[node] if node in known else world[nodes.parents[node]] @ local[node]
    return world


def _squared(turn: Floats) -> Floats:
    """The nearest turn by right angles: the file's own axes, without the hips' part in the pose."""
    square = np.where(np.abs(turn) > np.sqrt(0.5), np.sign(turn), 0)
    return square if np.linalg.det(square) > 0.5 else np.eye(3)
