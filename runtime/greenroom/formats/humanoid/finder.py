"""The rig's joints in a skeleton: from a map that the file gives, else from names, else from its shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import at_field
from greenroom.formats.humanoid import shapes
from greenroom.formats.humanoid.bones import Bones, Found
from greenroom.formats.humanoid.names import Names
from greenroom.formats.humanoid.rest_pose import body_axes, t_pose, upright
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import FINGERS, JOINT, JOINTS, PARENTS, SIDES, both

Method = Literal["map", "names", "shape"]

_LIMBS = tuple(
    side + joint for side in SIDES for joint in ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand")
)
_TORSO = ("spine", "chest", "upperChest")


@dataclass(frozen=True, slots=True, eq=False)
class Humanoid:
    """Which of a file's bones are the rig's joints, and how to turn its rest pose into our T-pose."""

    method: Method
    bones: Ints  # (joints,), the bone that is each of the rig's joints, or -1
    upright: Floats  # (4,), from the file's axes to ours
    straighten: Floats  # (joints, 4), in our axes: each joint's turn from the file's rest pose to the T-pose
    rest: Floats  # (joints, 3), the T-pose in our axes and the file's units, with missing joints filled in

    @property
    def leg_length(self) -> float:
        """From hip to ankle, in the file's units: the measure by which to scale travel."""
        return float(self.rest[JOINT["leftUpperLeg"], 1] - self.rest[JOINT["leftFoot"], 1])

    @property
    def axes(self) -> tuple[str, str]:
        """The file's up and the way that it faces, such as "+Y" and "-Z"."""
        up, ahead = (_axis(q.rotate(q.inverse(self.upright), way)) for way in (q.Y, q.Z))
        return up, ahead

    @property
    def pose(self) -> str:
        """The file's rest pose, in words."""
        lowered = np.degrees(q.angle_between(self.straighten[both("UpperArm")], q.IDENTITY).mean())
        return "a T-pose" if lowered < 15 else f"an A-pose, with its arms {lowered:.0f} degrees from level"

    def labels(self, bones: Bones) -> dict[str, str]:
        """From each joint that was found to its bone's name."""
        return {joint: bones.label(bone) for joint, bone in zip(JOINTS, self.bones.tolist(), strict=True) if bone >= 0}

    def rotations(self, turns: Floats) -> Floats:
        """The rig's world rotations (..., joints, 4). A missing joint turns with its parent.

        `turns` (..., bones, 4) is each bone's world rotation times the inverse of its world rotation at rest.
        """
        source = np.arange(len(JOINTS))
        for joint in np.flatnonzero(self.bones < 0):
            source[joint] = source[PARENTS[joint]]
        turned = q.multiply(self.upright, q.multiply(turns[..., self.bones[source], :], q.inverse(self.upright)))
        return q.multiply(turned, q.inverse(self.straighten[source]))


def find_humanoid(
    bones: Bones,
    given: Mapping[str, int] | None = None,
    corrections: Mapping[str, str | int] | None = None,
    posed: bool = False,
) -> Humanoid:
    """`given` is the file's own map. `corrections` is the user's, by a bone's name or number, or "" for none.

    Bones that are `posed` need not stand straight.
    """
    fixed = {joint: at_field(("bones", joint), _bone, bones, joint, to) for joint, to in (corrections or {}).items()}

    def corrected(found: Mapping[str, int]) -> Found:
        kept = {joint: bone for joint, bone in found.items() if joint in JOINT and bone not in fixed.values()}
        return {joint: bone for joint, bone in (kept | fixed).items() if 0 <= bone < len(bones.names)}

    names = Names(bones)
    method: Method = "map"
    found = corrected(given or {})
    if not _has_limbs(found):
        method, found = "names", corrected(names.limbs())
    if not _has_limbs(found):
        lacking = [joint for joint in _LIMBS if joint not in found]
        method, found = "shape", corrected(shapes.limbs_by_shape(bones))
        if not _has_limbs(found):
            raise _no_humanoid("no arms and legs" if len(lacking) in (0, len(_LIMBS)) else "no " + ", ".join(lacking))
    up, left = body_axes(bones, found, posed)
    feet = np.sum([bones.pointing(found[side + "Foot"]) for side in SIDES], axis=0) @ q.cross(left, up)
    if method == "names" and not fixed and feet < -0.15 * bones.distance(found["leftUpperLeg"], found["leftFoot"]):
        found, left = {_other_side(joint): bone for joint, bone in found.items()}, -left  # a mirrored file
    if not (given and method == "map" and {"hips", "head"} <= set(found)):
        found = corrected(_with_the_rest(bones, names, found, up, q.cross(left, up)))
    if lacking := [joint for joint in ("hips", "head") if joint not in found]:
        raise _no_humanoid("no " + " or ".join(lacking))
    turn = upright(up, left)
    indices = np.array([found.get(joint, -1) for joint in JOINTS])
    return Humanoid(method, indices, turn, *t_pose(bones, indices, turn))


def _axis(way: Floats) -> str:
    largest = int(np.abs(way).argmax())
    return ("+" if way[largest] > 0 else "-") + "XYZ"[largest]


def _bone(bones: Bones, joint: str, name: str | int) -> int:
    if joint not in JOINT:
        raise unknown("joint", joint, JOINTS)
    if isinstance(name, int):
        if not 0 <= name < len(bones.names):
            raise GreenroomError(f"there is no node {name}; they run from 0 to {len(bones.names) - 1}")
        return name
    if name and name not in bones.names:
        raise unknown("bone", name, filter(None, bones.names))
    matches = [bone for bone, each in enumerate(bones.names) if name and each == name]
    return max(matches, key=lambda bone: bool(bones.usable[bone]), default=-1)


def _has_limbs(found: Found) -> bool:
    return len({found.get(joint, -1) for joint in _LIMBS} - {-1}) == len(_LIMBS)


def _no_humanoid(lacking: str) -> GreenroomError:
    return GreenroomError(f"is not a humanoid: found {lacking}; rig it as one, or name its joints under `bones`")


def _other_side(joint: str) -> str:
    return joint.replace("left", "right") if joint.startswith("left") else joint.replace("right", "left")


def _with_the_rest(bones: Bones, names: Names, limbs: Found, up: Floats, ahead: Floats) -> Found:
    """Add the trunk, and fingers that have only numbers."""
    found = dict(limbs)
    for side in SIDES:
        if not any(joint.startswith(side + finger) for joint in limbs for finger in FINGERS[1:]):
            fingers = shapes.fingers_by_shape(bones, side, limbs[side + "Hand"], ahead)
            found = {joint: bone for joint, bone in fingers.items() if bone not in found.values()} | found
    spine = names.all("", "spine")
    # Rigify's spine runs on through the neck to the head, and its limbs may hang elsewhere.
    head = found.get("head", spine[-1] if len(spine) > 5 else shapes.head_by_shape(bones, limbs, up))
    added = {} if head is None else {"head": head} | _trunk(bones, names, found, head, up)
    return {joint: bone for joint, bone in added.items() if bone not in found.values()} | found


def _trunk(bones: Bones, names: Names, found: Found, head: int, up: Floats) -> Found:
    """It is told by where the limbs hang from it, since no two makers number a spine alike."""
    at = bones.positions
    legs, arms = ([found[side + joint] for side in SIDES] for joint in ("UpperLeg", "UpperArm"))
    away = {bone: float(q.length(at[bone] - at[legs].mean(0))) for bone in bones.lineage(head)[:-1]}
    near = [bone for bone in away if bones.usable[bone] and away[bone] < 0.5 * bones.distance(legs[0], arms[0])]
    likely = [*reversed(names.all("", "hips")), bones.fork(head, *legs), *sorted(near, key=away.__getitem__)]
    hips = found.get("hips", next((bone for bone in likely if bone in near), bones.fork(head, *legs)))
    if hips < 0:
        return {}
    trunk, chest = bones.between(hips, head), bones.fork(head, *arms)
    above_shoulders = [bone for bone in trunk if (at[bone] - at[arms].mean(0)) @ up > 0]
    necks = [bone for bone in trunk if bone in names.all("", "neck")]
    necks = necks or (bones.between(chest, head) if chest in trunk else above_shoulders)
    torso = trunk[: trunk.index(necks[0])] if necks else trunk
    torso = [torso[0], torso[len(torso) // 2], torso[-1]] if len(torso) > 3 else torso
    return {"hips": hips} | dict(zip(_TORSO, torso, strict=False)) | ({"neck": necks[0]} if necks else {})
