"""A room's live stage. It acts only what has been stored, so it can be built again from the records."""

import logging
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple, Protocol

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import validate
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Amend, Event, Feel, Retract, Say
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.content.scenes.scene import Scene
from greenroom.language.actor.decisions import NO_REPEAT
from greenroom.language.readings import Reading
from greenroom.rooms.records import Line
from greenroom.stage.dialogue.line_reader import with_reading
from greenroom.stage.live import LiveStage
from greenroom.stage.mirror import Entry
from greenroom.stage.performance import Performance

log = logging.getLogger("greenroom")

_LONGEST_STEP = 0.25  # On an overloaded machine the stage slows down, which leaves time for the chat.
_STILL_FELT_TICKS = 10 * TICKS_PER_SECOND


def event_of(line: Line, present: Container[str]) -> Event:
    manner = {"emotion": line.emotion, "intensity": line.intensity, "confidence": line.confidence}
    to = line.addressee if line.addressee in present else None
    say = validate(Say, {"type": "say", "id": line.id, "character": line.role, "text": line.text, "to": to, **manner})
    return with_reading(say, line.reading) if line.reading else say


def _feeling_of(line: Line) -> Feel:
    manner = {"emotion": line.emotion, "intensity": line.intensity}
    return validate(Feel, {"type": "emotion", "character": line.role, **manner})


@contextmanager
def _if_possible() -> Iterator[None]:
    try:
        yield
    except GreenroomError as error:
        log.debug("A stored line was not acted: %s", error)  # Its speaker has left the stage.


class Opening(NamedTuple):
    """The arguments of a `RoomStage`, from which any process can make one."""

    scene: Scene
    tick: int = 0
    earlier: Sequence[Line] = ()
    history: Sequence[Reading] = ()
    paused: bool = False


class PlayingStage(Protocol):
    """What a lesson asks of a room's stage, which may be played in another process."""

    @property
    def ticks(self) -> int: ...

    def advance(self) -> None: ...

    def revise(self, scene: Scene) -> None: ...

    def pause(self, paused: bool) -> None: ...

    def say(self, line: Line) -> None: ...

    def correct(self, line: Line, is_latest: bool) -> None: ...

    def take_back(self, line: Line) -> None: ...

    def take_ai_lines(self) -> list[object]: ...

    def mirrored(self, send: Callable[[Entry], None]) -> AbstractContextManager[None]: ...


class RoomStage:
    """Turns a room's stored lines into events for its `live` stage."""

    def __init__(
        self,
        scene: Scene,
        tick: int = 0,
        earlier: Iterable[Line] = (),
        history: Iterable[Reading] = (),
        paused: bool = False,
    ) -> None:
        """After a restart, the latest `earlier` lines are still felt, and the AI actor does not repeat its own.

        From the `history` it knows again who has been hurting whom.
        """
        self._ai_lines: list[object] = []
        performance = Performance.of(scene, tick=tick)
        performance.on_ai_line = self._ai_lines.append  # They go to the store first, like anyone's.
        performance.ai_actors.recall(performance.model, history)
        for line in earlier:
            if line.emotion != NEUTRAL and tick - line.tick < _STILL_FELT_TICKS and not line.hidden:
                with _if_possible():
                    performance.send(_feeling_of(line))
            if line.role and line.player == "ai" and tick - line.tick <= NO_REPEAT:
                performance.ai_actors.note_said(performance.model, line.role, line.text, line.tick)
        self.live = LiveStage(performance, longest_step=_LONGEST_STEP)
        self.pause(paused)

    @property
    def ticks(self) -> int:
        return self.live.ticks

    def advance(self) -> None:
        self.live.advance()

    def revise(self, scene: Scene) -> None:
        self.live.revise(scene)

    def pause(self, paused: bool) -> None:
        self.live.pause(paused)

    def mirrored(self, send: Callable[[Entry], None]) -> AbstractContextManager[None]:
        return self.live.mirrored(send)

    def take_ai_lines(self) -> list[object]:
        taken = self._ai_lines.copy()
        self._ai_lines.clear()
        return taken

    def say(self, line: Line) -> None:
        with _if_possible():
            self.live.send(event_of(line, self.live.model.index))

    def correct(self, line: Line, is_latest: bool) -> None:
        with _if_possible():
            or_else = _feeling_of(line) if is_latest else None
            self.live.send(Amend(line=line.id, emotion=line.emotion, intensity=line.intensity, or_else=or_else))

    def take_back(self, line: Line) -> None:
        self.live.send(Retract(line=line.id, text=line.text))
