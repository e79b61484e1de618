"""The frames of a room and of a dressing room. They are posed only while someone watches."""

import asyncio

from greenroom.content.scenes.scene import Scene
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import RoomStage
from greenroom.stage.frames.frame import Frame
from greenroom.stage.live import LiveStage


class RoomSource:
    """The frames of a live stage. One that is frozen is posed only once."""

    def __init__(self, live: LiveStage, turn: asyncio.Lock) -> None:
        """All of a server's stages share `turn`, so that a line of chat waits for one of their frames at most."""
        self._live, self._turn = live, turn
        self._moment: tuple[int, float] | None = None
        self._frame: Frame | None = None

    @property
    def paused(self) -> bool:
        return self._live.paused

    async def next_frame(self) -> Frame:
        if not (self._frame and self.paused and self._moment == (self._live.edits, self._live.time)):
            async with self._turn:
                await asyncio.sleep(0)  # Taking a free lock lets nothing else run.
                self._live.advance()
                self._frame, self._moment = self._live.frame(), (self._live.edits, self._live.time)
        return self._frame


class DressingSource(RoomSource):
    """The frames of one pupil's avatar, alone in the dressing room."""

    def __init__(self, lesson: Lesson, pupil_id: int, turn: asyncio.Lock) -> None:
        self._lesson, self._pupil = lesson, lesson.register.pupil(pupil_id)
        super().__init__(RoomStage(self._scene()).live, turn)

    async def next_frame(self) -> Frame:
        pupil = self._lesson.register.pupils.get(self._pupil.id)
        if pupil and pupil.role and pupil != self._pupil:
            self._pupil = pupil
            self._live.revise(self._scene())
        return await super().next_frame()

    def _scene(self) -> Scene:
        looks = {self._pupil.role or "": self._pupil.look}
        return scenes.backstage(self._lesson.register.scenario, "dressing_room", looks)
