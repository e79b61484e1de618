"""The frames of a room and of a dressing room. They are posed in another process, and only while someone watches."""

from itertools import count

from greenroom.base.worker_pool import WorkerPool
from greenroom.content.scenes.scene import Scene
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import RoomStage
from greenroom.simulation.model import Model
from greenroom.stage.frames.frame import Frame
from greenroom.stage.live import LiveStage
from greenroom.web.classroom import posing_worker

_keys = count()


class RoomSource:
    """The frames of a live stage, posed in another process."""

    def __init__(self, live: LiveStage, posing: WorkerPool) -> None:
        self._live, self._posing = live, posing
        self._sent: Model | None = None
        self._key = 0
        self._moment: tuple[int, float] | None = None
        self._frame: Frame | None = None

    @property
    def paused(self) -> bool:
        return self._live.paused

    async def next_frame(self) -> Frame:
        if not (self._frame and self.paused and self._moment == (self._live.edits, self._live.time)):
            self._frame = await self._posed(forgotten=False) or await self._posed(forgotten=True)
        assert self._frame is not None
        return self._frame

    async def _posed(self, forgotten: bool) -> Frame | None:
        self._live.advance()
        frame, self._moment, casting = self._live.unposed_frame(), (self._live.edits, self._live.time), None
        if forgotten or frame.model is not self._sent:
            self._sent, self._key, casting = frame.model, next(_keys), (frame.model.scene, dict(frame.model.exits))
        posed = await self._posing.call(posing_worker.live_pose, self._key, casting, frame.pose_input)
        return frame.posed(posed) if posed else None


class DressingSource(RoomSource):
    """The frames of one pupil's avatar, alone in the dressing room."""

    def __init__(self, lesson: Lesson, pupil_id: int, posing: WorkerPool) -> None:
        self._lesson, self._pupil = lesson, lesson.register.pupil(pupil_id)
        super().__init__(RoomStage(self._scene()).live, posing)

    async def next_frame(self) -> Frame:
        pupil = self._lesson.register.pupils.get(self._pupil.id)
        if pupil and pupil.role and pupil != self._pupil:
            self._pupil = pupil
            self._live.revise(self._scene())
        return await super().next_frame()

    def _scene(self) -> Scene:
        looks = {self._pupil.role or "": self._pupil.look}
        return scenes.backstage(self._lesson.register.scenario, "dressing_room", looks)
