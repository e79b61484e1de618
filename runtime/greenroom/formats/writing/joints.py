"""A performance as other programs want it: each joint against its parent, under Unity's names."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from greenroom.base.arrays import Bools, Floats
from greenroom.content.animation.props import PropName
from greenroom.content.appearance.looks import Look
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINTS, PARENTS

# Unity, like VRM 0.x, counts the thumb's bones from Proximal.
UNITY_NAMES = tuple(
    name[0].upper() + name[1:].replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal")
    for name in JOINTS
)


@dataclass(frozen=True, slots=True, eq=False)
class AnimatedCharacter:
    """One character's motion through every frame of an export. While off stage, it holds its nearest pose."""

    name: str
    look: Look
    offsets: Floats  # (joints, 3), metres from each joint's parent in the T-pose
    hips: Floats  # (frames, 3), metres, in world space
    rotations: Floats  # (frames, joints, 4), against the parent
    faces: Floats  # (frames, FACE_CHANNELS), -1..1
    present: Bools  # (frames,), whether it is on stage
    # By name, (frames, 8): its position and rotation against the left hand, and its size, which is 0 while it is away.
    props: Mapping[PropName, Floats] = field(default_factory=dict)


def local_pose(positions: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """From world positions and rotations, (..., joints, ...), to each joint's against its parent. The hips stay."""
    back = q.inverse(rotations[..., PARENTS, :])
    offsets, turns = q.rotate(back, positions - positions[..., PARENTS, :]), q.multiply(back, rotations)
    offsets[..., 0, :], turns[..., 0, :] = positions[..., 0, :], rotations[..., 0, :]
    return offsets, turns
