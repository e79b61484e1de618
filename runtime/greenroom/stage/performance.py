"""A simulation that takes its events from a script, from senders and from its AI actors."""

import logging
import math
from bisect import insort
from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from numbers import Real
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.timing import ticks_in
from greenroom.content.protocol.admission import Admission
from greenroom.content.protocol.events import (
    Amend,
    Event,
    InternalEvent,
    Join,
    Leave,
    Retract,
    Say,
    parse_event,
)
from greenroom.content.protocol.happenings import TypoWarnings
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.language.line_reading import read_line
from greenroom.simulation.model import Model, compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.dialogue.ai_actors import AiActors
from greenroom.stage.dialogue.analysed_lines import AnalysedSay, with_emotion, with_reading, with_tone
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.run import Run

log = logging.getLogger("greenroom")


class Performance(Run):
    """A run that queues events and applies them at their ticks. It keeps no clock: `Stage` or `LiveStage` steps it."""

    def __init__(self, simulation: Simulation, script: Iterable[Event] = ()) -> None:
        super().__init__(simulation)
        self.script = deque(script)
        self.scheduled: deque[Event] = deque()  # Sent with a time still to come.
        self.pending: list[Event] = []  # For the next tick.
        self.gate: Callable[[list[Event]], list[Event]] = lambda events: events  # Voices hold lines back here.
        self.ai_actors = AiActors(simulation.ticks)
        self.on_ai_line: Callable[[object], None] = self.send
        self.scripted_lines = 0  # So many of the waiting lines are the script's, and take no sender's room.
        self._admission: Admission | None = None
        self._typo_warnings = TypoWarnings()
        self._sent = Counter[str]()  # by type, since the last tick
        self._pending_lines = 0  # without the script's
        self._idle = False

    @classmethod
    def load(cls, scene: str | Path, script: str | Path | None = None, seed: int | None = None) -> "Performance":
        return cls.of(*read_scene_and_script(scene, script, seed))

    @classmethod
    def of(cls, scene: Scene, script: Iterable[Event] = (), tick: int = 0) -> "Performance":
        return cls(Simulation(compile_scene(scene), tick), script)

    def cast(self) -> Roster:
        """Those who will be on stage once the pending events are applied."""
        return self._admitting().present

    @property
    def is_finished(self) -> bool:
        return self.is_quiet and not (self.script or self.scheduled or self.pending or self.ai_actors.talk.plan)

    def send(self, message: object) -> None:
        """Check an event now, and apply it at the next tick or at its `at`. A bad one changes nothing."""
        if type(message) is Retract or type(message) is Amend:  # `isinstance` is slow on pydantic's classes.
            self._change_line(message)
            return
        event = parse_event(message)
        if self._at_event_limit():
            raise GreenroomError(f"{limits.WAITING_EVENTS} events are waiting already; let the stage run")
        if event.type == "say" and self._at_line_limit():
            raise GreenroomError(f"{limits.QUEUED_LINES} lines are waiting already; wait for line_ended, or cancel")
        if event.at is not None and ticks_in(event.at) > self.ticks + 1:
            insort(self.scheduled, self._check_for_later(event), key=lambda each: each.at or 0.0)
        else:
            self._queue(event)
            self._pending_lines += event.type == "say"
        self._sent[event.type] += 1

    def has_room_for(self, event: Event) -> bool:
        """False if a sender should wait for the next tick, which has all that it can take."""
        # Some events rebuild the cast or search the crowd, so thousands in one tick would freeze the picture.
        if event.type in ("join", "leave") and self._sent["join"] + self._sent["leave"] >= limits.CAST_CHANGES_PER_TICK:
            return False
        crowd = self.model.crowd
        if event.type == "stimulus" and crowd and self._sent["stimulus"] * crowd.count >= limits.STIMULATED_PER_TICK:
            return False
        # With none pending a tick is no help, and `send` says why.
        return not (self.pending and self._at_event_limit())

    def reader_for(self, event: Event) -> Callable[[], Say] | None:
        """For a line that will have to be read, a function that does so on any thread. Its result takes its place."""
        if event.type != "say" or isinstance(event, AnalysedSay) or event.character not in self.cast():
            return None
        lacks = event.emotion is None or (event.tone is None and self._admitting().has_personalities)
        is_needed = (lacks and self.model.scene.detection) or self.ai_actors.listen_to(self.model)
        if not is_needed or self._at_line_limit():
            return None
        speaker, cast = self.cast().find(event.character), list(self.cast())
        return lambda: with_reading(event, read_line(event.text, speaker, cast))

    def revise(self, scene: Scene, script: Iterable[Event] | None = None) -> None:
        """Carry on from this moment with an edited scene, and with what is still to come of an edited script."""
        self._revise(scene)
        if script is not None:
            self.script = deque(event for event in script if max(ticks_in(event.at or 0.0), 1) > self.ticks)
        self._admission = None
        waiting, self.pending = self.pending, []
        self._readmit(waiting)

    def restart(self, model: Model, script: Iterable[Event]) -> None:
        """Everyone is as the scene opens, and the script begins. Only the time runs on. It cannot be recorded."""
        self.simulation, adviser = Simulation(model, self.ticks), self.ai_actors.adviser
        self.ai_actors = AiActors(self.ticks)
        self.ai_actors.adviser = adviser
        self.script = deque(event.model_copy(update={"at": self.time + (event.at or 0.0)}) for event in script)
        self.pending, self.scheduled, self._admission = [], deque(), None
        self.scripted_lines = self._pending_lines = 0

    def step(self, seconds: float, idle: bool = False) -> None:
        is_time = isinstance(seconds, Real) and not isinstance(seconds, bool) and 0 <= seconds < math.inf
        if not is_time or math.ceil(seconds) > limits.STEP_SECONDS:
            allowed = f"a finite number of seconds, from 0 to {limits.STEP_SECONDS:,.0f}"
            raise GreenroomError(f"a step is {allowed}, not {quote(seconds)}")
        self._idle = idle
        super().step(float(seconds))

    def _tick(self) -> None:
        for timed in (self.script, self.scheduled):
            while timed and ticks_in(timed[0].at or 0.0) <= self.ticks + 1:
                self.scripted_lines += timed is self.script and timed[0].type == "say"
                self._readmit([timed.popleft()])
        self.applied, self.pending = self.gate(self.pending), []
        self._sent.clear()
        self._pending_lines = 0
        self._notify(self.simulation.tick(self.applied, self._idle))
        if self.scripted_lines:
            self.scripted_lines = min(self.scripted_lines, self.simulation.lines.count_waiting())
        if self.applied and any(event.type in ("join", "leave") for event in self.applied):
            self._admission = None
        told_to_feel = [event.character for event in self.applied if event.type == "emotion"]
        for message in self.ai_actors.after_tick(self.simulation, told_to_feel):
            try:
                (self.on_ai_line if message["type"] == "say" else self.send)(message)
            except GreenroomError as error:
                log.warning("Skipped an AI actor's event at %.1f s: %s", self.time, error)

    def _at_event_limit(self) -> bool:
        return len(self.pending) + len(self.scheduled) >= limits.WAITING_EVENTS

    def _at_line_limit(self) -> bool:
        return self._pending_lines + self.simulation.lines.count_waiting() - self.scripted_lines >= limits.QUEUED_LINES

    def _change_line(self, event: InternalEvent) -> None:
        match event:
            case Retract():
                self._rewrite_unspoken(event.line, lambda _: None)
                self.simulation.lines.cut_off(event.line)
                self.ai_actors.forget(event.text)
            case Amend():
                manner = {"emotion": event.emotion, "intensity": event.intensity, "confidence": None}
                if not self._rewrite_unspoken(event.line, lambda say: say.model_copy(update=manner)) and event.or_else:
                    self.send(event.or_else)

    def _rewrite_unspoken(self, line_id: int, change: Callable[[Say], Say | None]) -> bool:
        for place, event in enumerate(self.pending):
            if event.type == "say" and event.id == line_id:
                self.pending[place : place + 1] = filter(None, [change(event)])
                return True
        return self.simulation.lines.rewrite(line_id, change)

    def _check_for_later(self, event: Event) -> Event:
        try:
            return self._admitting().check(event)
        except GreenroomError:
            # It may name someone who is due to join, or bring back someone who is due to leave.
            by_then = self.simulation.admission(self.cast())
            for earlier in sorted(self._cast_changes_before(event.at or 0.0), key=lambda each: each.at or 0.0):
                with suppress(GreenroomError):
                    by_then.admit(earlier)
            return by_then.check(event)

    def _cast_changes_before(self, time: float) -> list[Event]:
        timed = chain(self.script, self.scheduled)
        return [event for event in timed if isinstance(event, Join | Leave) and (event.at or 0.0) <= time]

    def _queue(self, event: Event) -> None:
        admitted, scene = self._admitting().admit(event), self.model.scene
        if admitted.type == "say" and scene.detection:
            admitted = with_emotion(admitted, self.cast())
            if self._admitting().has_personalities:
                admitted = with_tone(admitted, self.cast())
        elif admitted.type == "happen":
            for warning in self._typo_warnings.warnings(admitted, scene, self.cast()):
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
