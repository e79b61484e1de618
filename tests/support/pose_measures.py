"""Measurements of filmed poses, made from joint positions and rotations alone."""

import numpy as np

from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS, both

TRUNK = [JOINT[name] for name in ("hips", "spine", "chest", "upperChest", "neck", "head")]


def turn_per_frame(rotations):
    """Degrees, (frames - 1, characters, joints): the larger of a joint's turns in the world and on its parent."""
    # Frame by frame, as a long film of a large cast is several times slower in one piece.
    local = np.array([q.multiply(q.inverse(frame[:, np.maximum(PARENTS, 0)]), frame) for frame in rotations])
    return np.degrees(np.maximum(*(q.angle_between(each[1:], each[:-1]) for each in (rotations, local))))


def fastest(rotations):
    """The fastest trunk joint and the fastest of all, each as (degrees a frame, name)."""
    turns = turn_per_frame(rotations).max((0, 1))
    trunk = TRUNK[turns[TRUNK].argmax()]
    return (turns[trunk], JOINTS[trunk]), (turns.max(), JOINTS[turns.argmax()])


def foot_drift(positions, floor):
    """The furthest, in metres, that an ankle or toe moves while it stays within 5 mm of its height when standing."""
    worst = 0.0
    for joint in (*both("Foot"), *both("Toes")):
        for character, path in enumerate(np.moveaxis(positions[:, :, joint], 1, 0)):
            down = np.flatnonzero(path[:, 1] < floor[character, joint] + 0.005)
            for spell in np.split(down, np.flatnonzero(np.diff(down) > 1) + 1):
                if len(spell):
                    worst = max(worst, q.length(path[spell, ::2] - path[spell[0], ::2]).max())
    return worst


def standing_heights(stage):
    anatomy = stage._performance.simulation.model.motion.anatomy
    return anatomy.rest[..., 1] * anatomy.scale[:, None]


def assert_natural(stage, positions, rotations):
    trunk, limb = fastest(rotations)
    assert trunk[0] <= 6, trunk
    assert limb[0] <= 20, limb
    assert foot_drift(positions, standing_heights(stage)) < 0.01
    assert positions[..., 1].min() > 0
