"""A room's live stage. It acts only what has been stored, so it can be built again from the records."""

import logging
from collections.abc import Container, Iterable

from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Amend, Feel, Retract, Say
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.content.scenes.scene import Scene
from greenroom.language.actor.decisions import NO_REPEAT
from greenroom.rooms.records import Line
from greenroom.stage.dialogue.analysed_lines import with_reading
from greenroom.stage.live import LiveStage
from greenroom.stage.performance import Performance

log = logging.getLogger("greenroom")

_LONGEST_STEP = 0.25  # On an overloaded machine the stage slows down, which leaves time for the chat.
_STILL_FELT_TICKS = 10 * TICKS_PER_SECOND


def event_of(line: Line, present: Container[str]) -> Say:
    say = Say(
        type="say",
        id=line.id,
        character=line.role or "",
        text=line.text,
        to=line.addressee if line.addressee in present else None,
        emotion=line.emotion,
        intensity=line.intensity,
        confidence=line.confidence,
    )
    return with_reading(say, line.reading) if line.reading else say


def _feeling_of(line: Line) -> Feel:
    return Feel(type="emotion", character=line.role or "", emotion=line.emotion, intensity=line.intensity)


class RoomStage:
    """Turns a room's stored lines into events for its `live` stage."""

    def __init__(self, scene: Scene, tick: int = 0, earlier: Iterable[Line] = ()) -> None:
        """After a restart, the latest `earlier` lines are still felt, and the AI actor does not repeat its own."""
        self._ai_lines: list[object] = []
        performance = Performance.of(scene, tick=tick)
        performance.on_ai_line = self._ai_lines.append  # They go to the store first, like anyone's.
        self.live = LiveStage(performance, longest_step=_LONGEST_STEP)
        for line in earlier:
            if line.role and line.emotion != NEUTRAL and tick - line.tick < _STILL_FELT_TICKS and not line.hidden:
                self._send(_feeling_of(line))
            if line.role and line.player == "ai" and tick - line.tick <= NO_REPEAT:
                performance.ai_actors.note_said(performance.model, line.role, line.text, line.tick)

    def take_ai_lines(self) -> list[object]:
        taken = self._ai_lines.copy()
        self._ai_lines.clear()
        return taken

    def say(self, line: Line) -> None:
        self._send(event_of(line, self.live.model.index))

    def correct(self, line: Line, is_latest: bool) -> None:
        or_else = _feeling_of(line) if is_latest else None
        self._send(Amend(line=line.id, emotion=line.emotion, intensity=line.intensity, or_else=or_else))

    def take_back(self, line: Line) -> None:
        self._send(Retract(line=line.id, text=line.text))

    def _send(self, event: object) -> None:
        try:
            self.live.send(event)
        except GreenroomError as error:
            log.debug("A stored line was not acted: %s", error)  # Its speaker has left the stage.
