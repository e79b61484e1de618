"""The one humanoid rig, with VRM 1.0 bone names.

Metres, right-handed, Y up, facing +Z, so a character's left is +X. Quaternions are xyzw, and every joint's
rotation is the identity in the T-pose, whose palms face down.
"""

from dataclasses import dataclass, field

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.arkit import ARKIT_SHAPES
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.motion.body.face_signals import arkit_weights

SIDES = ("left", "right")
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")


def finger_joints(side: str, finger: str) -> tuple[str, ...]:
    bones = ("Metacarpal", "Proximal", "Distal") if finger == "Thumb" else ("Proximal", "Intermediate", "Distal")
    return tuple(side + finger + bone for bone in bones)


def _parents() -> dict[str, str | None]:
    chains = [
        ("hips", "spine", "chest", "upperChest", "neck", "head", "leftEye"),
        ("head", "rightEye"),
        ("head", "jaw"),
    ]
    for side in SIDES:
        chains.append(("hips", *(side + bone for bone in ("UpperLeg", "LowerLeg", "Foot", "Toes"))))
        chains.append(("upperChest", *(side + bone for bone in ("Shoulder", "UpperArm", "LowerArm", "Hand"))))
        chains += [(side + "Hand", *finger_joints(side, finger)) for finger in FINGERS]
    parents: dict[str, str | None] = {"hips": None}
    for chain in chains:
        parents.update(zip(chain[1:], chain, strict=False))
    return parents


JOINTS = tuple(_parents())  # Parents come before their children.
JOINT = {name: index for index, name in enumerate(JOINTS)}
PARENTS = np.array([JOINT[parent] if parent else -1 for parent in _parents().values()])


def both(bone: str) -> list[int]:
    """The indices of a bone on the left and on the right."""
    return [JOINT[side + bone] for side in SIDES]


# Indices for compiled code. A limb's joint is a pair, for the left side and the right.
HIPS, SPINE, CHEST, UPPER_CHEST, NECK, HEAD = range(JOINT["head"] + 1)
JAW = JOINT["jaw"]
EYES, SHOULDERS, UPPER_ARMS, LOWER_ARMS, HANDS, UPPER_LEGS, LOWER_LEGS, FEET, TOES = (
    (JOINT["left" + bone], JOINT["right" + bone])
    for bone in ("Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes")
)
FINGER_JOINTS = np.array([[[JOINT[name] for name in finger_joints(side, each)] for each in FINGERS] for side in SIDES])
ARM_JOINTS = np.column_stack([SHOULDERS, UPPER_ARMS, LOWER_ARMS, HANDS, FINGER_JOINTS.reshape(2, -1)])  # parents first
LEFT, RIGHT = 0, 1
SIGNS = (1.0, -1.0)  # By side, the sign of X on that side.


@dataclass(frozen=True, slots=True)
class Pose:
    """The position and rotation of every joint of every character at one moment, in world space, and each one's face.

    Space is right-handed, with Y up. A character that stands in a T-pose and faces +Z has no rotation at any joint.

    Attributes:
        characters: The characters' names, in the scene file's order and then in order of joining.
        joints: The names of the 55 VRM 1.0 humanoid bones, with parents before their children.
        positions: An array of shape `(characters, joints, 3)`, in metres.
        rotations: An array of shape `(characters, joints, 4)`, holding quaternions in the order x, y, z, w.
    """

    characters: tuple[str, ...]
    joints: tuple[str, ...]
    positions: Floats  # (characters, joints, 3), metres
    rotations: Floats  # (characters, joints, 4), xyzw
    # Our own channels, (rows, FACE_CHANNELS), for the cast and then the crowd. With none, every face is at rest.
    _face_channels: tuple[Floats, ...] = field(default=(), repr=False, compare=False)
    _faces: Floats | None = field(default=None, init=False, repr=False, compare=False)  # once it has been read

    @property
    def face_shapes(self) -> tuple[str, ...]:
        """The names of ARKit's 52 face shapes, such as `jawOpen`. Left and right are the character's own."""
        return ARKIT_SHAPES

    @property
    def faces(self) -> Floats:
        """An array of shape `(characters, 52)`, holding the weight of each of `face_shapes` from 0 to 1."""
        if self._faces is not None:
            return self._faces
        channels = self._face_channels or (np.zeros((len(self.characters), len(FACE_CHANNELS))),)
        faces = arkit_weights(np.concatenate(channels))
        object.__setattr__(self, "_faces", faces)
        return faces
