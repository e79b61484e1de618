"""A recording run through the simulation again. Whatever was worked out from text is in its events already."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import EARLY_NANOSECONDS, NANOSECONDS, TICK_NANOSECONDS, TICKS_PER_SECOND
from greenroom.content.protocol.events import Event
from greenroom.simulation import snapshot
from greenroom.simulation.model import compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.secondary_motion import RUN_UP_TICKS
from greenroom.stage.recordings.recording import SNAPSHOT_TICKS, Recording, pack, unpack
from greenroom.stage.run import Run
from greenroom.stage.timeline import storage
from greenroom.stage.timeline.entries import Entry
from greenroom.stage.timeline.timeline import Timeline

log = logging.getLogger("greenroom")


class Playback(Run):
    """A run whose events come from a recording. Past the recording's end, the cast carries on with no more events."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        with _sound_scene(0):
            self._opening = compile_scene(recording.scene)
        super().__init__(Timeline(Simulation(self._opening)))
        self.snapshots = dict(recording.snapshots)  # by tick, with those that it has made on its way

    @property
    def is_finished(self) -> bool:
        return self.ticks >= self.recording.ticks

    def seek(self, seconds: float) -> None:
        """Listeners do not hear of the ticks that it jumps over."""
        until = round(seconds * NANOSECONDS)
        tick = (until + EARLY_NANOSECONDS) // TICK_NANOSECONDS
        is_back = until < self.nanoseconds
        if is_back or tick - self.ticks > SNAPSHOT_TICKS:
            self._jump_toward(max(tick - RUN_UP_TICKS, 0), -1 if is_back else self.ticks)
        self.expect_frames()
        self._run_to(until)

    def _jump_toward(self, tick: int, earliest: int) -> None:
        for stored in sorted((each for each in self.snapshots if earliest < each <= tick), reverse=True):
            try:
                self.timeline = unpack(self.snapshots[stored], stored)
                self._restore_sounds()
                return
            except GreenroomError as error:
                log.warning("%s; playing up to that moment instead", error)
                del self.snapshots[stored]
        if earliest < 0:
            self.timeline = Timeline(Simulation(self._opening))

    def _restore_sounds(self) -> None:
        for pieces in (line.pieces for line in self.simulation.lines.speaking.values() if line.pieces):
            for placed in pieces.sounds:
                placed.sound = self.recording.sounds.get(placed.key)
            pieces.sound_bytes = sum(len(placed.sound.wav) for placed in pieces.sounds if placed.sound)

    def _tick(self) -> None:
        for scene in self.recording.edits.get(self.ticks, ()):
            with _sound_scene(self.ticks):
                self._revise(scene)
        # A room's lines, and those of the first release, are stored as they were sent, and still wait for their turn.
        for event in _admitted(self.simulation, self.recording, self.ticks + 1, log.warning):
            self.timeline.add(Entry(event, is_due=True))
        self._notify(self._apply_timeline())
        # With none stored, going back would otherwise mean starting over.
        if self.ticks % SNAPSHOT_TICKS == 0 and self.ticks not in self.snapshots:
            self.snapshots[self.ticks] = pack(snapshot.dump(self.simulation) | storage.dump_turns(self.timeline))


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
            # A line's turn may have come after its hearer had left.
            gone = {field: name for field, name in _hearers(event).items() if name not in admission.present}
            admitted = admission.admit(event.model_copy(update=dict.fromkeys(gone)) if gone else event)
            events.append(admitted.model_copy(update=gone) if gone else admitted)
        except GreenroomError as error:
            warn(f"an event ({event.type}) at {tick / TICKS_PER_SECOND:g} s is skipped: {error}")
    return events


def _hearers(event: Event) -> dict[str, str]:
    return {field: name for field in ("to", "about") if event.type == "say" and (name := getattr(event, field))}


@contextmanager
def _sound_scene(tick: int) -> Iterator[None]:
    """A stored scene's names were checked when it was recorded, so compiling does not expect a wrong one."""
    try:
        yield
    except KeyError as error:
        when = tick / TICKS_PER_SECOND
        raise GreenroomError(f"the recording's scene at {when:g} s names {error}, which is unknown") from None
