"""The last step for cast and crowd: from each body's own space to the world."""

from dataclasses import dataclass

from greenroom.base.arrays import Floats, Floats1, Floats2
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.animation.props import PropName
from greenroom.motion.body.rig import HIPS, PARENTS
from greenroom.motion.body.skeleton import EVERY_JOINT, Skeletons, add_turn, at, bone, place, skeleton_of, turn_of
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector


@dataclass(frozen=True, slots=True)
class HeldProp:
    """A prop in someone's hand at one moment, in world space."""

    name: PropName
    holder: int  # a row of the pose
    position: Vector  # metres
    rotation: Rotation
    size: float  # times its mesh. It grows from nothing as it is taken out, and shrinks as it is put down.


@dataclass(frozen=True, slots=True)
class Posed:
    """The joints and faces of several characters at one moment, in world space."""

    positions: Floats  # (n, joints, 3), metres
    rotations: Floats  # (n, joints, 4), xyzw
    faces: Floats  # (n, FACE_CHANNELS), -1..1
    props: tuple[HeldProp, ...] = ()


@kernel
def place_in_world(root: Floats2, scale: Floats1, skeletons: Skeletons) -> None:
    """It leaves every joint's position, in metres, and its rotation in world space."""
    for who in range(len(root)):
        rest, positions, rotations = skeleton_of(skeletons, who)
        facing, size = r.about(v.Y, root[who, 2]), scale[who]
        place(positions, HIPS, in_world(at(root, who), size, at(positions, HIPS)))
        for joint in range(EVERY_JOINT):
            add_turn(rotations, joint, facing)
        for joint in range(HIPS + 1, EVERY_JOINT):
            parent = PARENTS[joint]
            offset = r.rotate(turn_of(rotations, parent), bone(rest, parent, joint))
            place(positions, joint, v.add_scaled(at(positions, parent), offset, size))


@compiled
def in_world(root: Vector, scale: float, point: Vector) -> Vector:
    """`root` is x, z and a facing."""
    return v.add_scaled((root[0], 0.0, root[1]), r.rotate(r.about(v.Y, root[2]), point), scale)
