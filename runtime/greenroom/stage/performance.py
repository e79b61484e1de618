"""A simulation that takes its events from a script, from senders and from its AI actors."""

import logging
import math
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.timing import ticks_in
from greenroom.content.protocol.events import RECASTING, Amend, Event, InternalEvent, Retract, Say, parse_event
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.language.analysis import analyse
from greenroom.simulation import exact_acting
from greenroom.simulation.model import Model, compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.dialogue.ai_actors import AiActors
from greenroom.stage.dialogue.line_reader import ReadSay
from greenroom.stage.frames.frame import Frame
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.run import Run
from greenroom.stage.timeline.intake import Intake
from greenroom.stage.timeline.timeline import Timeline

if TYPE_CHECKING:
    from greenroom.stage.bml.realiser import Realiser

log = logging.getLogger("greenroom")


class Performance(Run):
    """A run that queues events and applies them at their ticks. It keeps no clock: `Stage` or `LiveStage` steps it."""

    def __init__(self, timeline: Timeline, script: Iterable[Event] = ()) -> None:
        super().__init__(timeline)
        self.intake = Intake(timeline, script)
        self.ai_actors = AiActors(self.ticks)
        self.on_ai_line: Callable[[object], None] = self.send
        self._sent = Counter[str]()  # by type, since the last tick
        self._idle = False
        self._realiser: Realiser | None = None

    @classmethod
    def load(
        cls, scene: str | Path | Mapping[str, Any], script: str | Path | None = None, seed: int | None = None
    ) -> "Performance":
        return cls.of(*read_scene_and_script(scene, script, seed))

    @classmethod
    def of(cls, scene: Scene, script: Iterable[Event] = (), tick: int = 0) -> "Performance":
        return cls(Timeline(Simulation(compile_scene(scene), tick)), script)

    @property
    def script(self) -> deque[Event]:
        """What is still to come of it."""
        return self.intake.script

    @property
    def realiser(self) -> "Realiser":
        """It plays BML. Most performances never need it."""
        if self._realiser is None:
            from greenroom.stage.bml.realiser import Realiser

            self._realiser = Realiser(self.timeline, self.intake)
        return self._realiser

    @property
    def plays_blocks(self) -> bool:
        return bool(self._realiser and self._realiser.playing)

    def frame(self) -> Frame:
        frame, sets = super().frame(), self.intake.script_sets
        return replace(frame, script_sets=sets) if sets else frame

    def cast(self) -> Roster:
        """Those who will be on stage once the events of the next tick are applied."""
        return self.intake.admission.present

    @property
    def is_finished(self) -> bool:
        is_waiting = self.script or self.timeline.entries or self.ai_actors.talk.plan or self.plays_blocks
        is_acting = self.timeline.acting and self.model.scene.staging == "natural"  # A tableau ends as it always has.
        return self.is_quiet and not (is_waiting or is_acting or exact_acting.is_busy(self.simulation))

    def send(self, message: object, sender: object = None) -> None:
        """Check an event now, and apply it at the next tick or when its wait is over. A bad one changes nothing."""
        if type(message) is Retract or type(message) is Amend:  # `isinstance` is slow on pydantic's classes.
            self._change_line(message)
            return
        event = parse_event(message)
        self.intake.send(event, sender)
        self._sent[event.type] += 1

    def has_room_for(self, event: Event) -> bool:
        """False if a sender should wait for the next tick, which has all that it can take."""
        # Some events rebuild the cast or search the crowd, so thousands in one tick would freeze the picture.
        if event.type in ("join", "leave") and self._sent["join"] + self._sent["leave"] >= limits.CAST_CHANGES_PER_TICK:
            return False
        if event.type == "set" and self._sent["set"]:
            return False
        crowd = self.model.crowd
        if event.type == "stimulus" and crowd and self._sent["stimulus"] * crowd.count >= limits.STIMULATED_PER_TICK:
            return False
        # With none for the next tick, that is no help, and `send` says why.
        return not (self.timeline.next and self.intake.at_event_limit)

    def reader_for(self, event: Event) -> Callable[[], Event] | None:
        """For text or sound that must be read, a function that does so on any thread. Its result takes its place."""
        read = self._text_reader(event)
        if not (event.type == "say" or event.type == "more") or not (hear := self.intake.sound_reader(event)):
            return read
        return lambda: (read() if read else event).model_copy(update={"audio": hear()})

    def _text_reader(self, event: Event) -> Callable[[], Say] | None:
        if event.type != "say" or isinstance(event, ReadSay) or event.open or event.tags or self.intake.at_line_limit:
            return None
        if not ((wanted := self.intake.wanted()).of(event) or self.ai_actors.adviser):
            return None

        def analyse_ahead() -> Say:
            analyse(event.text, wanted.cast)  # It is kept, and only the quick part is left for the line's turn.
            return event

        return analyse_ahead

    def revise(self, scene: Scene, script: Iterable[Event] | None = None) -> None:
        """Carry on from this moment with an edited scene, and with what is still to come of an edited script."""
        self._revise(scene)
        if script is not None:
            self.intake.replace_script(event for event in script if max(ticks_in(event.at or 0.0), 1) > self.ticks)
        self.intake.recast()

    def restart(self, model: Model, script: Iterable[Event]) -> None:
        """Everyone is as the scene opens, and the script begins. Only the time runs on. It cannot be recorded."""
        old, adviser = self.timeline, self.ai_actors.adviser
        if self._realiser:
            self._realiser.stop()
            self._realiser = None
        for name in list(old.speaking):
            old.interrupt(name)
        for entry in list(old.entries):
            old.drop(entry)
        self.timeline = Timeline(Simulation(model, self.ticks))
        self.simulation.notices = old.simulation.notices
        self.ai_actors = AiActors(self.ticks)
        self.ai_actors.adviser = adviser
        shifted = (event.model_copy(update={"at": self.time + (event.at or 0.0)}) for event in script)
        self.intake = Intake(self.timeline, shifted)

    def step(self, seconds: float, idle: bool = False) -> None:
        is_time = isinstance(seconds, Real) and not isinstance(seconds, bool) and 0 <= seconds < math.inf
        if not is_time or math.ceil(seconds) > limits.STEP_SECONDS:
            allowed = f"a finite number of seconds, from 0 to {limits.STEP_SECONDS:,.0f}"
            raise GreenroomError(f"a step is {allowed}, not {quote(seconds)}")
        self._idle = idle
        super().step(float(seconds))

    def _tick(self) -> None:
        script = self.intake.script
        while script and (block := script[0]).type == "bml":  # They all come at a script's start.
            script.popleft()
            self.realiser.perform_scripted(block)
        self.intake.before_tick()
        self._sent.clear()
        notices = self._apply_timeline(self._idle and not self.timeline.next)
        if self.applied and any(event.type in RECASTING for event in self.applied):
            self.intake.recast()
        if self._realiser and self._realiser.playing:
            self._realiser.after_tick(notices)
        self._notify(notices)
        told_to_feel = [event.character for event in self.applied if event.type == "emotion"]
        reader = self.intake.line_reader
        for message in self.ai_actors.after_tick(self.simulation, reader, told_to_feel, self.timeline.has_turns):
            try:
                (self.on_ai_line if message["type"] == "say" else self.send)(message)
            except GreenroomError as error:
                log.warning("Skipped an AI actor's event at %.1f s: %s", self.time, error)

    def _change_line(self, event: InternalEvent) -> None:
        line = self.timeline.lines.by_id.get(event.line)
        unspoken = line.say if line else None
        match event:
            case Retract():
                notices = len(self.simulation.notices)
                if unspoken:
                    self.timeline.drop(unspoken)
                elif line and line.phase == "speaking":
                    self.timeline.interrupt(line.character)
                del self.simulation.notices[notices:]  # They would repeat the words.
                self.ai_actors.forget(event.text)
                self.intake.line_reader.forget(event.text)
            case Amend():
                manner = {"emotion": event.emotion, "intensity": event.intensity, "confidence": None}
                if unspoken:
                    unspoken.event = unspoken.event.model_copy(update=manner)
                elif event.or_else:
                    self.send(event.or_else)
