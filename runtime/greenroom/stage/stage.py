"""The public Python API."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from greenroom.motion.body.rig import Pose
from greenroom.stage import snapshots
from greenroom.stage.frames.crowd.crowd_building import with_crowd
from greenroom.stage.performance import Performance
from greenroom.stage.run import Run


class Stage:
    """A cast that acts out the events it is sent. It opens no window and keeps no clock: you step it."""

    def __init__(self, performance: Performance) -> None:
        """Private: use `Stage.load` or `Stage.restore`."""
        self._performance = performance

    @classmethod
    def load(
        cls, scene: str | PathLike[str], seed: int | None = None, *, script: str | PathLike[str] | None = None
    ) -> "Stage":
        """Open a scene file, or a built-in scene by name. `seed` and `script` replace the scene's own."""
        return cls(Performance.load(Path(scene), None if script is None else Path(script), seed))

    @classmethod
    def restore(cls, snapshot: bytes, *, folder: str | PathLike[str] = ".") -> "Stage":
        """A stage that continues exactly as the one that made the snapshot would.

        Avatars and motion files that have moved are looked for from `folder`.
        """
        return cls(snapshots.from_bytes(snapshot, Path(folder)))

    def send(self, event: Mapping[str, Any]) -> None:
        """Apply an event at the next tick. A bad one raises `GreenroomError` and changes nothing."""
        self._performance.send(event)

    def step(self, seconds: float, *, idle: bool = False) -> None:
        """Advance by up to a billion seconds. The result does not depend on how time is sliced.

        With `idle`, emotions and moods neither fade nor spread, while bodies, gaze and speech go on.
        """
        self._performance.step(seconds, idle)

    def state(self) -> dict[str, Any]:
        """The state message: who speaks, looks at whom, and feels and shows what."""
        return self._performance.state()

    def pose(self, crowd: bool = False) -> Pose:
        """Every joint of the cast in world space, in the scene file's order. With `crowd`, its people follow."""
        frame = self._performance.frame()
        present = [number for number, figure in enumerate(frame.figures) if not figure.leaving]
        pose = frame.pose
        names = tuple(pose.characters[number] for number in present)
        cast = Pose(names, pose.joints, pose.positions[present], pose.rotations[present])
        return with_crowd(cast, frame.crowd) if crowd and frame.crowd else cast

    def snapshot(self) -> bytes:
        """Everything needed to continue, the scene and the rest of its script included."""
        return snapshots.to_bytes(self._performance)


def run_of(stage: Stage) -> Run:
    """For Greenroom's own window, which needs more than the public methods give."""
    return stage._performance
