"""From any skeleton's animation to the rig's rotations, in our axes and the reference teenager's lengths."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.base.errors import GreenroomError
from greenroom.formats.humanoid.finder import Humanoid
from greenroom.formats.matrices import decompose
from greenroom.formats.motion.rest_finding import find_rest
from greenroom.formats.motion.tracks import Tracks
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import FINGERS, JOINT, JOINTS, PARENTS, SIDES, both, finger_joints

REST = physique("teen", "average").rest
LEG = float(REST[JOINT["leftUpperLeg"], 1] - REST[JOINT["leftFoot"], 1])
_LEGS = [both(bone) for bone in ("UpperLeg", "LowerLeg", "Foot")]
_FINGERS = [[JOINT[name] for finger in FINGERS for name in finger_joints(side, finger)] for side in SIDES]
_LEAST_FINGER_JOINTS = 6


@dataclass(frozen=True, slots=True, eq=False)
class Retargeted:
    """An animation on our rig, before it is set on the floor. Lengths are the reference teenager's."""

    rotations: Floats  # (frames, joints, 4), world
    sockets: Floats  # (frames, 3), midway between the tops of the legs
    ankles: Floats  # (frames, 2, 3)


class Retargeter:
    """Finds the humanoid in a file's skeleton, and samples its animation as motion of our rig."""

    def __init__(self, tracks: Tracks, corrections: Mapping[str, str]) -> None:
        self._tracks, self.notes = tracks, list(tracks.notes)
        self.rest, self.humanoid = find_rest(tracks, corrections, self.notes)
        self._used = np.unique(self.humanoid.bones[self.humanoid.bones >= 0]).tolist()
        self._levelling = self._find_up()

    @property
    def moved(self) -> Bools:
        """The joints that the file decides. A stub of a finger is no use, so such a hand keeps its authored ones."""
        moved = np.ones(len(JOINTS), bool)
        for fingers in _FINGERS:
            moved[fingers] = (self.humanoid.bones[fingers] >= 0).sum() >= _LEAST_FINGER_JOINTS
        return moved

    def at(self, times: Floats) -> Retargeted:
        world, humanoid = self._tracks.world(self._used, times), self.humanoid
        # Only the bones in use are given, so they are numbered afresh.
        numbers = np.where(humanoid.bones >= 0, np.searchsorted(self._used, humanoid.bones), -1)
        turns = [decompose(world[bone] @ np.linalg.pinv(self.rest.world[bone]))[1] for bone in self._used]
        compact = Humanoid(humanoid.method, numbers, humanoid.upright, humanoid.straighten, humanoid.rest)
        rotations = q.multiply(self._levelling, compact.rotations(np.stack(turns, 1)))
        legs = np.array([[world[bone][:, :3, 3] for bone in pair] for pair in humanoid.bones[_LEGS]])
        length = float(np.median(q.length(np.diff(legs, axis=0)).sum(0)))
        if length < 1e-9:
            raise GreenroomError("its animation shrinks the legs to nothing; export it without scale")
        legs = q.rotate(q.multiply(self._levelling, humanoid.upright), legs) * (LEG / length)
        return Retargeted(rotations, legs[0].mean(0), legs[2].swapaxes(0, 1))

    def _find_up(self) -> Floats:
        """The motion's up need not be the skeleton's: many files stand a Z-up skeleton on Y by turning its root."""
        head, feet = self.humanoid.bones[JOINT["head"]], self.humanoid.bones[both("Foot")].tolist()
        world = self._tracks.world([head, *feet], self._tracks.sample_times)
        ankles = np.array([world[foot][:, :3, 3] for foot in feet])
        standing = q.unit(world[head][:, :3, 3] - ankles.mean(0)).mean(0)
        # Someone who lies along Z has the feet far from Z's zero, where the floor would be.
        on_z = abs(np.median(ankles[..., 2].min(0))) < 0.3 * self.humanoid.leg_length
        on_z = on_z and self.rest.bones.flesh is None  # glTF is always Y up.
        for name, axis in (("Y", q.Y), *((("Z", q.Z),) if on_z else ())):
            up = q.rotate(self.humanoid.upright, axis)
            if standing @ axis > 0.85 and up[1] < 0.7:
                self.notes.append(f"the motion has {name} up, unlike its skeleton")
                return q.between(up, q.Y) if up[1] > -0.99 else q.about(q.X, np.pi)
        return q.IDENTITY


def joint_positions(rotations: Floats) -> Floats:
    """(frames, joints, 3) from the hips, for the reference teenager with these world rotations."""
    positions = np.zeros((*rotations.shape[:2], 3))
    for joint, parent in enumerate(PARENTS[1:], 1):
        positions[:, joint] = positions[:, parent] + q.rotate(rotations[:, parent], REST[joint] - REST[parent])
    return positions
