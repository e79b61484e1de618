"""What a performance, the playback of a recording and a mirror have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from greenroom.base.timing import EARLY_NANOSECONDS, NANOSECONDS, TICK_NANOSECONDS
from greenroom.content.protocol.events import Event
from greenroom.content.scenes.scene import Scene
from greenroom.motion.body.rig import Pose
from greenroom.simulation.explaining import reports
from greenroom.simulation.model import Model
from greenroom.simulation.simulation import Notice, Simulation
from greenroom.stage.frames.building import build_frame, build_pose, through_tick
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.line_sound import SoundNow, line_sounds
from greenroom.stage.frames.secondary_motion import RUN_UP_TICKS, SecondaryMotion
from greenroom.stage.timeline.timeline import Timeline

T = TypeVar("T")
Listener = Callable[[list[Notice]], None]

_MOST_UNSEEN_TICKS = 600  # When this many have been kept for springs with no frame drawn, nobody is watching.


class Run(ABC):
    """A simulation that is moved through time. A subclass says where the events of each tick come from.

    Only code in `stage` touches `self.simulation`. Other code reads `model`, `state`, `frame` or `report`.
    """

    def __init__(self, timeline: Timeline) -> None:
        self.timeline, simulation = timeline, timeline.simulation
        self.nanoseconds = simulation.ticks * TICK_NANOSECONDS
        self.applied: list[Event] = []  # by the latest tick
        self.listeners: list[Listener] = []  # Called after each tick.
        self.revision_listeners: list[Callable[[Scene], None]] = []  # Called after each edit of the scene.
        self._springs, self._unseen_ticks = SecondaryMotion(simulation), _MOST_UNSEEN_TICKS

    @property
    def simulation(self) -> Simulation:
        return self.timeline.simulation

    @property
    def time(self) -> float:
        return self.nanoseconds / NANOSECONDS

    @property
    def ticks(self) -> int:
        return self.simulation.ticks

    @property
    def model(self) -> Model:
        """The scene as it is now, compiled. It is frozen: an event or an edit replaces it."""
        return self.simulation.model

    @property
    def is_quiet(self) -> bool:
        """Whether nobody is speaking or waiting to."""
        return not (self.simulation.lines.speaking or self.timeline.has_turns)

    @property
    @abstractmethod
    def is_finished(self) -> bool:
        """Whether there is nothing more to come."""

    def step(self, seconds: float) -> None:
        self._run_to(self.nanoseconds + round(seconds * NANOSECONDS))

    def state(self) -> dict[str, Any]:
        return reports.state_message(self.simulation, self.time)

    def report(self, of: Callable[[Simulation], T]) -> T:
        """The answer of a function in `simulation.explaining`, none of which changes anything."""
        return of(self.simulation)

    def frame(self) -> Frame:
        self.expect_frames()
        frame, through = self.frame_without_springs(), through_tick(self.simulation, self.nanoseconds)
        return replace(frame, springs=self._secondary_motion().moves(through, frame.pose))

    def sound(self, since: float = 0.0) -> SoundNow:
        """`since` is the time that has passed since the last step."""
        return SoundNow(self.time + since, line_sounds(self.simulation.lines, self.time))

    def pose(self, crowd: bool) -> Pose:
        return build_pose(self.simulation, self.nanoseconds, crowd)

    def frame_without_springs(self) -> Frame:
        """For those who need only the rig's joints."""
        return build_frame(self.simulation, self.nanoseconds)

    def quick_frame(self) -> Frame:
        """With no springs and no reasons, for a third of the work. Nothing more is kept for springs."""
        self._unseen_ticks = _MOST_UNSEEN_TICKS
        return build_frame(self.simulation, self.nanoseconds, reasons=False)

    def expect_frames(self) -> None:
        """Keep what springs need of the steps to come. Without this, the first frame shows them hanging still."""
        self._unseen_ticks = 0

    def _secondary_motion(self) -> SecondaryMotion:
        if self._springs.simulation is not self.simulation:
            self._springs = SecondaryMotion(self.simulation)
        return self._springs

    def _run_to(self, until: int) -> None:
        while (due := (self.ticks + 1) * TICK_NANOSECONDS) <= until + EARLY_NANOSECONDS:
            if self._unseen_ticks < _MOST_UNSEEN_TICKS and due + RUN_UP_TICKS * TICK_NANOSECONDS > until:
                self._unseen_ticks += 1
                self._secondary_motion().keep_tick()
            self.nanoseconds = min(due, until)
            self._tick()
        self.nanoseconds = until

    @abstractmethod
    def _tick(self) -> None: ...

    def _apply_timeline(self, idle: bool = False) -> list[Notice]:
        """One tick of the simulation, with the events whose wait is over."""
        notices = self.simulation.tick(self.timeline.release(), idle)
        self.applied = self.timeline.released
        return notices

    def _notify(self, notices: list[Notice]) -> None:
        for listener in self.listeners:
            listener(notices)

    def _revise(self, scene: Scene) -> None:
        self.simulation.revise(scene)
        self.timeline.recast()
        for listener in self.revision_listeners:
            listener(scene)
