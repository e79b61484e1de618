"""A room's live stage. It acts only what has been stored, so it can be built again from the records."""

import logging
from collections import deque
from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from itertools import chain
from time import monotonic
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Feel, Say
from greenroom.content.psychology.vocabulary import NEUTRAL, Vocabulary
from greenroom.content.scenes.roles import PLACEHOLDER, split_emotion_prefix
from greenroom.content.scenes.scene import Scene
from greenroom.language.actor.decisions import NO_REPEAT
from greenroom.rooms.records import Line
from greenroom.simulation import minds, state
from greenroom.simulation.model import compile_scene
from greenroom.simulation.simulation import Simulation
from greenroom.stage.dialogue.ai_actors import AiActors, Message
from greenroom.stage.performance import Performance

log = logging.getLogger("greenroom")

_LONGEST_CATCH_UP = 0.25  # On an overloaded machine the stage slows down, which leaves time for the chat.
_STILL_FELT_TICKS = 10 * TICKS_PER_SECOND


def event_of(line: Line, present: Container[str]) -> dict[str, Any]:
    manner = {"emotion": line.emotion, "intensity": line.intensity, "confidence": line.confidence}
    to = line.addressee if line.addressee in present else None
    return {"type": "say", "id": line.id, "character": line.role, "text": line.text, "to": to, **manner}


def _fits(template: str, text: str, vocabulary: Vocabulary) -> bool:
    return all(
        words.strip(", ") in text for words in PLACEHOLDER.split(split_emotion_prefix(template, vocabulary)[1])[::2]
    )


class _Prompted(AiActors):
    """Its lines go to the store first, like anyone's."""

    def __init__(self) -> None:
        super().__init__()
        self.unsaid: list[Message] = []

    def after_tick(self, simulation: Simulation, felt: list[Feel]) -> list[Message]:
        messages = super().after_tick(simulation, felt)
        self.unsaid += [message for message in messages if message["type"] == "say"]
        return [message for message in messages if message["type"] != "say"]


class RoomStage:
    def __init__(self, scene: Scene, tick: int = 0) -> None:
        simulation = Simulation(compile_scene(scene))
        simulation.ticks, simulation.state = tick, state.initial(simulation.model, tick)
        simulation.minds = minds.load(simulation.model, None, tick)
        self.performance = Performance(simulation)
        self.performance.ai_actors = self._ai_actors = _Prompted()
        self._ai_actors.talk.last_sound = tick
        self.paused = False
        self.edits = 0  # Counts the changes that no tick's events tell of.
        self.edit_listeners: list[Callable[[], None]] = []
        self._clock = monotonic()

    @property
    def tick(self) -> int:
        return self.performance.simulation.ticks

    def advance(self) -> None:
        now = monotonic()
        elapsed, self._clock = now - self._clock, now
        if not self.paused:
            self.performance.step(min(elapsed, _LONGEST_CATCH_UP))

    def pause(self, paused: bool) -> None:
        if paused != self.paused:
            self.paused, self._clock = paused, monotonic()
            self._edited()

    def show(self, scene: Scene) -> None:
        if scene != self.performance.simulation.authored:
            self.performance.revise(scene, [])
            self._edited()

    def recall(self, lines: Iterable[Line]) -> None:
        """After a restart: the latest emotions are still felt, and the AI actor does not begin its lines again."""
        roles = {each.name: each.actor for each in self.performance.simulation.authored.cast if each.actor}
        vocabulary = self.performance.simulation.model.vocabulary
        for line in lines:
            if line.emotion != NEUTRAL and self.tick - line.tick < _STILL_FELT_TICKS and not line.hidden:
                self.feel(line)
            if line.player == "ai" and line.role in roles and self.tick - line.tick <= NO_REPEAT:
                role = roles[line.role]
                templates = chain(role.cues.values(), *(move.lines for move in role.moves.values()))
                said = (each for each in templates if _fits(each, line.text, vocabulary))
                self._ai_actors.talk.used |= dict.fromkeys(said, line.tick)

    def take_ai_lines(self) -> list[Message]:
        unsaid, self._ai_actors.unsaid = self._ai_actors.unsaid, []
        return unsaid

    def say(self, line: Line) -> None:
        self._send(event_of(line, self.performance.simulation.model.index))

    def feel(self, line: Line) -> None:
        self._send({"type": "emotion", "character": line.role, "emotion": line.emotion, "intensity": line.intensity})

    def correct(self, line: Line, is_latest: bool) -> None:
        manner = {"emotion": line.emotion, "intensity": line.intensity, "confidence": None}
        if not self._rewrite_unspoken(line, lambda say: [say.model_copy(update=manner)]) and is_latest:
            self.feel(line)
        self._edited()

    def take_back(self, line: Line) -> None:
        """At once and not by an event, because a frozen stage has no next tick."""
        self._rewrite_unspoken(line, lambda _: [])
        lines, talk = self.performance.simulation.lines, self._ai_actors.talk
        lines.speaking = {name: each for name, each in lines.speaking.items() if each.say.id != line.id}
        talk.heard = [replace(each, text="") if each.text == line.text else each for each in talk.heard]
        self._edited()

    def _rewrite_unspoken(self, line: Line, rewrite: Callable[[Say], list[Say]]) -> bool:
        pending, waiting = self.performance.pending, self.performance.simulation.lines.waiting
        for place, event in enumerate(pending):
            if isinstance(event, Say) and event.id == line.id:
                pending[place : place + 1] = rewrite(event)
                return True
        for name, queue in waiting.items():
            if any(say.id == line.id for _, say in queue):
                kept = [(turn, new) for turn, say in queue for new in (rewrite(say) if say.id == line.id else [say])]
                waiting[name] = deque(kept)
                if not kept:
                    del waiting[name]
                return True
        return False

    def _send(self, event: dict[str, Any]) -> None:
        try:
            self.performance.send(event)
        except GreenroomError as error:
            log.debug("A stored line was not acted: %s", error)  # Its speaker has left the stage.

    def _edited(self) -> None:
        self.edits += 1
        for listener in self.edit_listeners:
            listener()
