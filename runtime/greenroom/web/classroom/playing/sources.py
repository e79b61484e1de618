"""The frames of a room and of a dressing room that are played in this process."""

import asyncio
from collections.abc import Callable

from greenroom.rooms.lesson import Lesson
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import Opening, PlayingStage, RoomStage
from greenroom.stage.frames.frame import Frame
from greenroom.stage.live import LiveStage


class StageFrames:
    """The frames of a live stage. One that is frozen is posed only once."""

    def __init__(self, live: LiveStage) -> None:
        self._live = live
        self._moment: tuple[int, float] | None = None
        self._frame: Frame | None = None

    def now(self, with_springs: bool) -> Frame:
        live = self._live
        if not (self._frame and live.paused and self._moment == (live.edits, live.time)):
            self._frame, self._moment = live.frame() if with_springs else live.quick_frame(), (live.edits, live.time)
        return self._frame


class RoomSource:
    """A broadcast's source, which poses a stage on the event loop."""

    def __init__(self, live: LiveStage, turn: asyncio.Lock, has_springs: Callable[[], bool]) -> None:
        """All of a server's stages share `turn`, so that a line of chat waits for one of their frames at most."""
        self._live, self._turn, self._has_springs, self._frames = live, turn, has_springs, StageFrames(live)

    @property
    def paused(self) -> bool:
        return self._live.paused

    async def next_frame(self) -> Frame:
        async with self._turn:
            await asyncio.sleep(0)  # Taking a free lock lets nothing else run.
            self._live.advance()
            return self._frames.now(self._has_springs())


class DressingRoom:
    """One pupil's avatar, alone, in the clothes that they last chose."""

    def __init__(self, lesson: Lesson, pupil_id: int) -> None:
        self._lesson, self._pupil = lesson, lesson.register.pupil(pupil_id)

    def opening(self) -> Opening:
        looks = {self._pupil.role or "": self._pupil.look}
        return Opening(scenes.backstage(self._lesson.register.scenario, "dressing_room", looks))

    def dress(self, stage: PlayingStage) -> None:
        pupil = self._lesson.register.pupils.get(self._pupil.id)
        if pupil and pupil.role and pupil != self._pupil:
            self._pupil = pupil
            stage.revise(self.opening().scene)


class DressingSource(RoomSource):
    """The frames of a dressing room."""

    def __init__(self, room: DressingRoom, turn: asyncio.Lock, has_springs: Callable[[], bool]) -> None:
        self._room, self._stage = room, RoomStage(*room.opening())
        super().__init__(self._stage.live, turn, has_springs)

    async def next_frame(self) -> Frame:
        self._room.dress(self._stage)
        return await super().next_frame()
