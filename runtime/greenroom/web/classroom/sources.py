"""The frames of a room and of a dressing room. They are posed in another process, and only while someone watches."""

from itertools import count

from greenroom.content.scene import Scene
from greenroom.rooms import scenes
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.theatre import Theatre
from greenroom.simulation.model import Model
from greenroom.stage.frame import Frame
from greenroom.web.classroom import poser
from greenroom.web.classroom.backroom import Backroom

_keys = count()


class TheatreSource:
    def __init__(self, theatre: Theatre, posing: Backroom) -> None:
        self._theatre, self._posing = theatre, posing
        self._sent: Model | None = None
        self._key = 0
        self._moment: tuple[int, int] | None = None
        self._frame: Frame | None = None

    @property
    def paused(self) -> bool:
        return self._theatre.paused

    async def next_frame(self) -> Frame:
        if self._frame and self.paused and self._moment == self._now():
            return self._frame
        frame = await self._posing.call(poser.live_frame, *self._order(False))
        self._frame = frame or await self._posing.call(poser.live_frame, *self._order(True))
        assert self._frame is not None
        return self._frame

    def _now(self) -> tuple[int, int]:
        return self._theatre.edits, self._theatre.performance.nanoseconds

    def _order(self, forgotten: bool) -> tuple[object, ...]:
        self._theatre.advance()
        performance, casting = self._theatre.performance, None
        model, self._moment = performance.simulation.model, self._now()
        if forgotten or model is not self._sent:
            self._sent, self._key, casting = model, next(_keys), (model.scene, dict(model.exits))
        return self._key, casting, poser.changing_parts(performance.simulation), performance.nanoseconds


class DressingSource(TheatreSource):
    def __init__(self, lesson: Lesson, pupil_id: int, posing: Backroom) -> None:
        self._lesson, self._pupil = lesson, lesson.register.pupil(pupil_id)
        super().__init__(Theatre(self._scene()), posing)

    async def next_frame(self) -> Frame:
        pupil = self._lesson.register.pupils.get(self._pupil.id)
        if pupil and pupil.role and pupil != self._pupil:
            self._pupil = pupil
            self._theatre.show(self._scene())
        return await super().next_frame()

    def _scene(self) -> Scene:
        looks = {self._pupil.role or "": self._pupil.look}
        return scenes.backstage(self._lesson.register.scenario, "dressing_room", looks)
