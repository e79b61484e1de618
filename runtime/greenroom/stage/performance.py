"""A simulation with a clock, a script and a door for events. `Stage` is its public face."""

import logging
import math
from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import validate
from greenroom.base.timing import EARLY_NANOSECONDS, NANOSECONDS, TICK_NANOSECONDS, ticks_in
from greenroom.base.toml_files import located_in
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.events import Event, Feel, Join, Leave, Say, parse_event
from greenroom.content.protocol.happenings import TypoWarnings
from greenroom.content.protocol.scripts import is_transcript, load_script, stage_transcript
from greenroom.content.scenes.scene import Scene, Settings
from greenroom.content.scenes.scene_files import load_scene, scene_path
from greenroom.formats.motion.files import load_captures
from greenroom.simulation.explaining import reports
from greenroom.simulation.model import compile_scene
from greenroom.simulation.simulation import Notice, Simulation
from greenroom.stage.dialogue.ai_actors import AiActors
from greenroom.stage.dialogue.line_reading import with_affect
from greenroom.stage.dialogue.tones import with_tone
from greenroom.stage.frames.building import frame_of
from greenroom.stage.frames.frame import Frame

log = logging.getLogger("greenroom")


def read_scene_and_script(
    scene: str | Path, script: str | Path | None = None, seed: int | None = None, opened: list[Path] | None = None
) -> tuple[Scene, list[Event]]:
    """A scene and its script, or a transcript that makes both.

    `script` and `seed` replace the scene's own; `opened` collects the files read.
    """
    opened = [] if opened is None else opened
    path = scene_path(scene)
    script_path = None if script is None else Path(script)
    if is_transcript(path):
        opened.append(path)
        resolved, events = stage_transcript(path)
    else:
        loaded = load_scene(path, opened)
        with located_in(path):
            load_captures(loaded.scene.clips)  # Their faults are the scene's, and a running stage must not meet them.
        resolved, events, script_path = loaded.scene, [], script_path or loaded.script
    if seed is not None:
        seed = int(seed) if isinstance(seed, Integral) else seed  # NumPy's integers too.
        resolved = resolved.model_copy(update={"seed": validate(Settings, {"seed": seed}).seed})
    if script_path is not None:
        opened.append(script_path)
        events = load_script(script_path, resolved)
    return resolved, events


class Performance:
    def __init__(self, simulation: Simulation, script: Iterable[Event] = ()) -> None:
        self.simulation = simulation
        self.nanoseconds = simulation.ticks * TICK_NANOSECONDS
        self.script = deque(script)
        self.scheduled: deque[Event] = deque()  # Sent with a time still to come.
        self.pending: list[Event] = []  # For the next tick.
        self.listeners: list[Callable[[list[Notice]], None]] = []  # Called after each tick.
        self.applied: list[Event] = []  # By the latest tick, for listeners that record.
        self.revision_listeners: list[Callable[[Scene], None]] = []  # Called after each edit of the scene.
        self.gate: Callable[[list[Event]], list[Event]] = list  # May hold a tick's events back for a later one.
        self.ai_actors = AiActors()
        self.scripted_lines = 0  # So many of the waiting lines are the script's, and take no sender's room.
        self._admission: Admission | None = None
        self._typo_warnings = TypoWarnings()
        self._pending_lines = 0

    @classmethod
    def load(cls, scene: str | Path, script: str | Path | None = None, seed: int | None = None) -> "Performance":
        return cls.of(*read_scene_and_script(scene, script, seed))

    @classmethod
    def of(cls, scene: Scene, script: Iterable[Event] = ()) -> "Performance":
        return cls(Simulation(compile_scene(scene)), script)

    @property
    def time(self) -> float:
        return self.nanoseconds / NANOSECONDS

    @property
    def is_full(self) -> bool:
        """Whether `send` would refuse an event until the next tick."""
        return len(self.pending) + len(self.scheduled) >= limits.WAITING_EVENTS

    @property
    def is_finished(self) -> bool:
        """Whether every event has been applied and every line spoken."""
        lines = self.simulation.lines
        return not (
            self.script or self.scheduled or self.pending or lines.speaking or lines.waiting or self.ai_actors.talk.plan
        )

    def send(self, message: object) -> None:
        """Check an event now, and apply it at the next tick or at its `at`. A bad one changes nothing."""
        event = parse_event(message)
        if self.is_full:
            raise GreenroomError(f"{limits.WAITING_EVENTS} events are waiting already; let the stage run")
        if isinstance(event, Say) and self._count_sent_lines() >= limits.QUEUED_LINES:
            raise GreenroomError(f"{limits.QUEUED_LINES} lines are waiting already; wait for line_ended, or cancel")
        if event.at is not None and ticks_in(event.at) > self.simulation.ticks + 1:
            insort(self.scheduled, self._check_for_later(event), key=lambda each: each.at or 0.0)
        else:
            self._queue(event)
            self._pending_lines += isinstance(event, Say)

    def revise(self, scene: Scene, script: Iterable[Event]) -> None:
        """Carry on from this moment with an edited scene, and with what is still to come of its script."""
        self.simulation.revise(scene)
        ticks = self.simulation.ticks
        self.script = deque(event for event in script if max(ticks_in(event.at or 0.0), 1) > ticks)
        self._admission = None
        waiting, self.pending = self.pending, []
        self._readmit(waiting)
        for listener in self.revision_listeners:
            listener(scene)

    def step(self, seconds: float, idle: bool = False) -> None:
        is_time = isinstance(seconds, Real) and not isinstance(seconds, bool) and 0 <= seconds < math.inf
        if not is_time or math.ceil(seconds) > limits.STEP_SECONDS:
            allowed = f"a finite number of seconds, from 0 to {limits.STEP_SECONDS:,.0f}"
            raise GreenroomError(f"a step is {allowed}, not {quote(seconds)}")
        until = self.nanoseconds + round(float(seconds) * NANOSECONDS)
        while (due := (self.simulation.ticks + 1) * TICK_NANOSECONDS) <= until + EARLY_NANOSECONDS:
            self.nanoseconds = min(due, until)
            self._tick(idle)
        self.nanoseconds = until

    def state(self) -> dict[str, Any]:
        return reports.state_message(self.simulation, self.time)

    def frame(self) -> Frame:
        return frame_of(self.simulation, self.nanoseconds)

    def _tick(self, idle: bool) -> None:
        for timed in (self.script, self.scheduled):
            while timed and ticks_in(timed[0].at or 0.0) <= self.simulation.ticks + 1:
                self.scripted_lines += timed is self.script and timed[0].type == "say"
                self._readmit([timed.popleft()])
        self.applied, self.pending, self._pending_lines = self.gate(self.pending), [], 0
        notices = self.simulation.tick(self.applied, idle)
        if self.scripted_lines:
            self.scripted_lines = min(self.scripted_lines, self.simulation.lines.count_waiting())
        if any(isinstance(event, Join | Leave) for event in self.applied):
            self._admission = None
        for listener in self.listeners:
            listener(notices)
        for message in self.ai_actors.after_tick(
            self.simulation, [each for each in self.applied if isinstance(each, Feel)]
        ):
            try:
                self.send(message)
            except GreenroomError as error:
                log.warning("Skipped an AI actor's event at %.1f s: %s", self.time, error)

    def _count_sent_lines(self) -> int:
        return self._pending_lines + self.simulation.lines.count_waiting() - self.scripted_lines

    def _check_for_later(self, event: Event) -> Event:
        try:
            return self._admitting().check(event)
        except GreenroomError:
            # It may name someone who is due to join, or bring back someone who is due to leave.
            by_then = self.simulation.admission(self._admitting().present)
            for earlier in sorted(self._cast_changes_before(event.at or 0.0), key=lambda each: each.at or 0.0):
                with suppress(GreenroomError):
                    by_then.admit(earlier)
            return by_then.check(event)

    def _cast_changes_before(self, time: float) -> list[Event]:
        timed = chain(self.script, self.scheduled)
        return [event for event in timed if isinstance(event, Join | Leave) and (event.at or 0.0) <= time]

    def _queue(self, event: Event) -> None:
        admitted, model = self._admitting().admit(event), self.simulation.model
        if isinstance(admitted, Say) and model.scene.detection:
            admitted = with_affect(admitted, self._admitting().present)
            if self._admitting().has_personalities:
                admitted = with_tone(admitted, self._admitting().present)
        for warning in self._typo_warnings.warnings(admitted, model.scene, self._admitting().present):
            log.warning("At %.1f s, %s", self.time, warning)
        self.pending.append(admitted)

    def _readmit(self, events: list[Event]) -> None:
        """The cast or scene may have changed since these were checked."""
        for event in events:
            try:
                self._queue(event)
            except GreenroomError as error:
                log.warning("Skipped an event (%s) at %.1f s: %s", event.type, self.time, error)

    def _admitting(self) -> Admission:
        if self._admission is None:
            self._admission = self.simulation.admission()
        return self._admission
