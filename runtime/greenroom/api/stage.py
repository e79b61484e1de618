"""The public Python API."""

import threading
from collections import deque
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.motion.body.rig import Pose
from greenroom.stage import snapshots
from greenroom.stage.frames.frame import Frame
from greenroom.stage.performance import Performance
from greenroom.stage.run import Run

if TYPE_CHECKING:
    from PIL.Image import Image

    from greenroom.api.pictures import Pictures


class Stage:
    """A running scene, whose cast acts out the events that you send.

    Make one with `Stage.load` or `Stage.restore`. It opens no window and keeps no clock, so its time passes only when
    you call `step`.
    """

    def __init__(self, performance: Performance) -> None:
        """Private: use `Stage.load` or `Stage.restore`."""
        self._performance = performance
        self._notices: deque[dict[str, Any]] = deque(maxlen=limits.UNREAD_NOTICES)
        performance.listeners.append(self._notices.extend)
        self._pictures: Pictures | None = None
        self._lock = threading.Lock()  # A picture may be asked for on one thread while another steps.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pictures": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    @classmethod
    def load(
        cls,
        scene: str | PathLike[str] | Mapping[str, Any],
        seed: int | None = None,
        *,
        script: str | PathLike[str] | None = None,
    ) -> "Stage":
        """Open a scene at its beginning.

        Args:
            scene: The path of a scene file, the name of a built-in scene, or a mapping with the keys of a scene file.
                Paths in a mapping start from the current folder.
            seed: The seed for every random choice, in place of the scene's own.
            script: The path of a script to play, in place of the scene's own.

        Raises:
            GreenroomError: A file is missing, or the scene has a fault.
        """
        if not isinstance(scene, str | PathLike | Mapping):
            raise GreenroomError(f"a scene is a path, a built-in scene's name or a mapping, not {quote(scene)}")
        source = scene if isinstance(scene, Mapping) else Path(scene)
        return cls(Performance.load(source, None if script is None else Path(script), seed))

    @classmethod
    def restore(cls, snapshot: bytes, *, folder: str | PathLike[str] = ".") -> "Stage":
        """Make a stage that continues exactly as the one that made the snapshot would.

        A snapshot from an earlier version of Greenroom opens too, but may continue differently.

        Args:
            snapshot: The bytes that `Stage.snapshot` returned.
            folder: Where to look for avatars and motion files that have moved.

        Raises:
            GreenroomError: The bytes are not a snapshot that this version can read.
        """
        return cls(snapshots.from_bytes(snapshot, Path(folder)))

    def send(self, event: Mapping[str, Any]) -> None:
        """Queue an event for the next tick, or for the time in its `at` field. Ticks are 0.1 seconds apart.

        Args:
            event: An event of the socket protocol, such as `{"type": "say", "character": "lisa", "text": "Hello!"}`.

        Raises:
            GreenroomError: The event has a fault. The stage is then unchanged.
        """
        self._performance.send(event)

    def step(self, seconds: float, *, idle: bool = False) -> None:
        """Let time pass. One long step gives the same result as many short ones.

        Args:
            seconds: How much time passes, from 0 to a billion seconds.
            idle: If true, emotions and moods neither fade nor spread, while bodies, gaze and speech go on. This suits
                a game that is waiting for its player.
        """
        with self._lock:
            self._performance.step(seconds, idle)

    def state(self) -> dict[str, Any]:
        """Return the socket protocol's state message, as a dictionary.

        It holds the `time` in seconds and the `characters` by name. Each character's entry says whether it is
        `speaking`, its `focus` of attention, its `felt` and `shown` emotions and the `clips` that it is playing.
        It also gives its `position`, `facing` and `posture`.
        """
        return self._performance.state()

    def notices(self) -> list[dict[str, Any]]:
        """Return the notices that a socket's subscriber would have been sent since the last call, oldest first.

        They say when a line begins or ends, when a shown emotion changes, and when someone has `arrived` or is
        `blocked`. Only the latest 10,000 are kept.
        """
        unread = list(self._notices)
        self._notices.clear()
        return unread

    def pose(self, crowd: bool = False) -> Pose:
        """Return the position and rotation of every joint of the cast at this moment, even between ticks.

        Args:
            crowd: If true, the people of the scene's crowd follow the cast.
        """
        return self._performance.pose(crowd)

    def picture(self, size: tuple[int, int] = (640, 360)) -> "Image":
        """Return an RGB picture of this moment, through the scene's camera, with names and speech bubbles.

        It needs no display, and any thread may call it. The first call starts a process to draw in, so later ones are
        much quicker.

        Args:
            size: The width and height in pixels, each from 1 to 8,192.

        Raises:
            GreenroomError: The size has a fault, or this computer has no OpenGL 3.2.
        """
        from greenroom.api.pictures import Pictures, checked_size  # A stage that draws nothing starts sooner.

        size = checked_size(size)
        with self._lock:
            if self._pictures is None or self._pictures.is_inherited:
                self._pictures = Pictures()
            pictures, frame = self._pictures, self._performance.frame()
        return pictures.draw(frame, size)

    def snapshot(self) -> bytes:
        """Save the stage as bytes for `Stage.restore`. They include the scene and the rest of its script."""
        return snapshots.to_bytes(self._performance)


def run_of(stage: Stage) -> Run:
    """For Greenroom's own window, which needs more than the public methods give."""
    return stage._performance


def frame_of(stage: Stage) -> Frame:
    """For `StageNode`."""
    with stage._lock:
        return stage._performance.frame()
