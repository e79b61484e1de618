"""The frames of a room and of a dressing room. They are posed in another process, and only while someone watches."""

from itertools import count

from greenroom.base.worker_pool import WorkerPool
from greenroom.content.scenes.scene import Scene
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import RoomStage
from greenroom.simulation.model import Model
from greenroom.stage.frames.frame import Frame
from greenroom.web.classroom import posing_worker

_keys = count()


class RoomSource:
    def __init__(self, room_stage: RoomStage, posing: WorkerPool) -> None:
        self._room_stage, self._posing = room_stage, posing
        self._sent: Model | None = None
        self._key = 0
        self._moment: tuple[int, int] | None = None
        self._frame: Frame | None = None

    @property
    def paused(self) -> bool:
        return self._room_stage.paused

    async def next_frame(self) -> Frame:
        if self._frame and self.paused and self._moment == self._now():
            return self._frame
        frame = await self._posing.call(posing_worker.live_frame, *self._order(False))
        self._frame = frame or await self._posing.call(posing_worker.live_frame, *self._order(True))
        assert self._frame is not None
        return self._frame

    def _now(self) -> tuple[int, int]:
        return self._room_stage.edits, self._room_stage.performance.nanoseconds

    def _order(self, forgotten: bool) -> tuple[object, ...]:
        self._room_stage.advance()
        performance, casting = self._room_stage.performance, None
        model, self._moment = performance.simulation.model, self._now()
        if forgotten or model is not self._sent:
            self._sent, self._key, casting = model, next(_keys), (model.scene, dict(model.exits))
        return self._key, casting, posing_worker.changing_parts(performance.simulation), performance.nanoseconds


class DressingSource(RoomSource):
    def __init__(self, lesson: Lesson, pupil_id: int, posing: WorkerPool) -> None:
        self._lesson, self._pupil = lesson, lesson.register.pupil(pupil_id)
        super().__init__(RoomStage(self._scene()), posing)

    async def next_frame(self) -> Frame:
        pupil = self._lesson.register.pupils.get(self._pupil.id)
        if pupil and pupil.role and pupil != self._pupil:
            self._pupil = pupil
            self._room_stage.show(self._scene())
        return await super().next_frame()

    def _scene(self) -> Scene:
        looks = {self._pupil.role or "": self._pupil.look}
        return scenes.backstage(self._lesson.register.scenario, "dressing_room", looks)
