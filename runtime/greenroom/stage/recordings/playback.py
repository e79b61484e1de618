"""A recording run through the simulation again. Whatever was worked out from text is in its events already."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import EARLY_NANOSECONDS, NANOSECONDS, TICK_NANOSECONDS, TICKS_PER_SECOND
from greenroom.content.protocol.events import Event
from greenroom.content.scenes.scene import Scene
from greenroom.simulation import snapshot
from greenroom.simulation.explaining import reports
from greenroom.simulation.model import compile_scene
from greenroom.simulation.simulation import Notice, Simulation
from greenroom.stage.frames.building import frame_of
from greenroom.stage.frames.frame import Frame
from greenroom.stage.recordings.recording import SNAPSHOT_TICKS, Recording, pack, unpack

log = logging.getLogger("greenroom")


class Playback:
    """Past the recording's end, the cast carries on with no more events."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        with _sound_scene(0):
            self._opening = compile_scene(recording.scene)
        self.simulation = Simulation(self._opening)
        self.nanoseconds = 0
        self.applied: list[Event] = []
        self.listeners: list[Callable[[list[Notice]], None]] = []
        self.revision_listeners: list[Callable[[Scene], None]] = []
        self._snapshots = dict(recording.snapshots)

    @property
    def time(self) -> float:
        return self.nanoseconds / NANOSECONDS

    @property
    def is_finished(self) -> bool:
        return self.simulation.ticks >= self.recording.ticks

    def step(self, seconds: float) -> None:
        self._run_to(self.nanoseconds + round(seconds * NANOSECONDS))

    def seek(self, seconds: float) -> None:
        """Listeners do not hear of the ticks that it jumps over."""
        until = round(seconds * NANOSECONDS)
        tick = (until + EARLY_NANOSECONDS) // TICK_NANOSECONDS
        if not 0 <= tick - self.simulation.ticks <= SNAPSHOT_TICKS:
            self._jump_toward(tick)
        self._run_to(until)

    def state(self) -> dict[str, Any]:
        return reports.state_message(self.simulation, self.time)

    def frame(self) -> Frame:
        return frame_of(self.simulation, self.nanoseconds)

    def _jump_toward(self, tick: int) -> None:
        earliest = self.simulation.ticks if self.simulation.ticks <= tick else -1
        for stored in sorted((each for each in self._snapshots if earliest < each <= tick), reverse=True):
            try:
                self.simulation = unpack(self._snapshots[stored], stored)
                return
            except GreenroomError as error:
                log.warning("%s; playing up to that moment instead", error)
                del self._snapshots[stored]
        if earliest < 0:
            self.simulation = Simulation(self._opening)

    def _run_to(self, until: int) -> None:
        while (due := (self.simulation.ticks + 1) * TICK_NANOSECONDS) <= until + EARLY_NANOSECONDS:
            self.nanoseconds = min(due, until)
            self._tick()
        self.nanoseconds = until

    def _tick(self) -> None:
        simulation = self.simulation
        for scene in self.recording.edits.get(simulation.ticks, ()):
            with _sound_scene(simulation.ticks):
                simulation.revise(scene)
            for revised in self.revision_listeners:
                revised(scene)
        self.applied = _admitted(simulation, self.recording, simulation.ticks + 1, log.warning)
        notices = simulation.tick(self.applied)
        # With none stored, going back would otherwise mean starting over.
        if simulation.ticks % SNAPSHOT_TICKS == 0 and simulation.ticks not in self._snapshots:
            self._snapshots[simulation.ticks] = pack(snapshot.dump(simulation))
        for listener in self.listeners:
            listener(notices)


def blemishes(recording: Recording) -> list[str]:
    """What a playback would skip. Only ticks with events are run, so that a long recording is checked quickly."""
    found: list[str] = []
    simulation = Playback(recording).simulation
    for tick in sorted(recording.events.keys() | recording.edits.keys()):
        simulation.tick(_admitted(simulation, recording, tick, found.append))
        for scene in recording.edits.get(tick, ()):
            with _sound_scene(tick):
                simulation.revise(scene)
    for tick, packed in recording.snapshots.items():
        try:
            unpack(packed, tick)
        except GreenroomError as error:
            found.append(str(error))
    return found


def _admitted(simulation: Simulation, recording: Recording, tick: int, warn: Callable[[str], None]) -> list[Event]:
    """The file may have been edited, or name a clip that this version lacks."""
    if tick not in recording.events:
        return []
    admission, events = simulation.admission(), []
    for event in recording.events[tick]:
        try:
            events.append(admission.admit(event))
        except GreenroomError as error:
            warn(f"an event ({event.type}) at {tick / TICKS_PER_SECOND:g} s is skipped: {error}")
    return events


@contextmanager
def _sound_scene(tick: int) -> Iterator[None]:
    """A stored scene's names were checked when it was recorded, so compiling does not expect a wrong one."""
    try:
        yield
    except KeyError as error:
        when = tick / TICKS_PER_SECOND
        raise GreenroomError(f"the recording's scene at {when:g} s names {error}, which is unknown") from None
