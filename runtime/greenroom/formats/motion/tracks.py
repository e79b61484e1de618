"""One animation of a skeleton as its file has it, whatever the format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.formats.humanoid.bones import Bones

_LARGEST = 1e15
_SAMPLES = 24


@dataclass(frozen=True, slots=True, eq=False)
class RestPose:
    """The pose of a skeleton against which its animation is measured."""

    bones: Bones
    world: Floats  # (bones, 4, 4), each bone's world matrix, in the file's units
    given: Mapping[str, int] | None = None  # the file's own map from the rig's joints

    def moved_to(self, world: Floats, flesh: Floats | None) -> "RestPose":
        bones = self.bones
        moved = Bones(bones.names, np.array(bones.parents), world[:, :3, 3], bones.usable, flesh)
        return RestPose(moved, world, self.given)


class Tracks(ABC):
    """The base of every reader of motion files: a skeleton, and its bones' transforms at any time."""

    rest: RestPose
    calibration: RestPose | None = None  # a frame that shows the performer at rest, and may be a truer T-pose
    modelled: RestPose | None = None  # a skin's bind pose, which is `rest` unless the nodes were left in another
    only_face: bool = False  # It moves expressions or the gaze, and no bone.
    seconds: float
    notes: list[str]  # what was guessed in reading it

    @property
    def sample_times(self) -> Floats:
        """The moments at which the whole animation is looked at."""
        return np.linspace(0, self.seconds, _SAMPLES)

    @abstractmethod
    def local(self, bone: int, times: Floats) -> Floats:
        """(times, 4, 4), against the parent."""

    def expressions(self, times: Floats) -> dict[str, Floats]:
        """Weights by the names of VRM 1.0's presets."""
        return {}

    def gaze(self, times: Floats) -> Floats | None:
        """(times, 3), the way that the eyes look, in the head's axes."""
        return None

    def pose_at(self, time: float) -> RestPose:
        """One moment, to stand in for the rest pose."""
        bones = self.rest.bones
        posed = self.world(bones.order, np.array([time]))
        world = np.array([posed[bone][0] for bone in range(len(posed))]).reshape(-1, 4, 4)
        return self.rest.moved_to(world, None)

    def world(self, bones: Iterable[int], times: Floats) -> dict[int, Floats]:
        """(times, 4, 4) for each of the bones, and for those that they hang from."""
        skeleton, found = self.rest.bones, dict[int, Floats]()
        needed = dict.fromkeys(each for bone in bones for each in skeleton.lineage(bone))
        if len(needed) * len(times) > limits.MOTION_SAMPLES:
            raise GreenroomError("has too many joints for so long a clip; trim it with `start` and `end`")
        for bone in needed:
            local, parent = self.local(bone, times), skeleton.parents[bone]
            found[bone] = local if parent < 0 else found[parent] @ local
            if not np.abs(found[bone]).max() < _LARGEST:
                raise GreenroomError(f"{skeleton.label(bone)} moves beyond any distance; export the file again")
        return found
