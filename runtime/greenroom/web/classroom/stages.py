"""Every stage on the server, and who may watch it. They take no events: only stored lines move them."""

import hmac
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from aiohttp import web

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.worker_pool import WorkerPool
from greenroom.net.fault_log import FaultLog
from greenroom.rooms.lesson import Lesson, place_of
from greenroom.rooms.records import Pupil, Room, Teacher
from greenroom.rooms.school import School
from greenroom.web.classroom.fair_shares import FairShares
from greenroom.web.classroom.playing.placement import StagePlacer
from greenroom.web.classroom.projector_links import Projection, find_projection
from greenroom.web.classroom.replays import Replay
from greenroom.web.common.guards import without_token
from greenroom.web.common.sockets import Sockets, hang_up
from greenroom.web.viewer.asset_builder import AssetBuilder
from greenroom.web.viewer.broadcast import Audience
from greenroom.web.viewer.routes import asset_response
from greenroom.web.viewer.view_socket import ViewSocket

_REPLAY_NICENESS = 10  # Another class may be playing.
_HEARTBEAT_SECONDS = 30.0
_SIDE_BY_SIDE = 2  # replays on a projector


def room_stage(room: Room) -> str:
    return f"{room.class_id}-{room.id}-{place_of(room)}"


def pupil_stage(lesson: Lesson, pupil: Pupil) -> str | None:
    if pupil.step == "ready":
        return room_stage(lesson.register.room(pupil.room_id))
    return f"dressing-{pupil.id}" if pupil.step == "dressing" else None


def watch_token(school: School, room: Room) -> str:
    """It shows one room's stage and nothing else, so it may be typed on a classroom's shared computer."""
    secret = school.teacher_of(room.class_id).secret
    return hmac.new(secret.encode(), f"projector {room.id}".encode(), "sha256").hexdigest()[:32]


@contextmanager
def attending(lesson: Lesson) -> Iterator[None]:
    lesson.audience += 1
    try:
        yield
    finally:
        lesson.audience -= 1


@dataclass(frozen=True, slots=True)
class _Ticket:
    audience: Callable[[], Audience]
    is_valid: Callable[[], bool]
    pupil_id: int | None = None
    projecting: int | None = None  # For a projector, its class.
    may_say: Callable[[str, str], bool] | None = None


class Stages:
    """The routes that stream rooms, dressing rooms and replays to browsers, each to those whose token allows it."""

    def __init__(self, school: School, faults: FaultLog, shares: FairShares) -> None:
        self.posing = WorkerPool("the server", niceness=_REPLAY_NICENESS)  # A replay's seeks would stop the event loop.
        self.replays: dict[str, tuple[Replay, int | None]] = {}  # by stage, with the pupil who opened it
        self._school, self._faults, self._shares = school, faults, shares
        self._asset_builder, self._sockets = AssetBuilder(), Sockets(limits.SERVER_CLIENTS)
        self.placer = StagePlacer(self._asset_builder)
        self._audiences: WeakValueDictionary[str, Audience] = WeakValueDictionary()
        self._watching: dict[int, tuple[web.Request, _Ticket]] = {}
        self._viewers: set[ViewSocket] = set()
        self._poses_of_the_gone = 0

    @property
    def streams(self) -> int:
        return len(self._watching)

    @property
    def poses_sent(self) -> int:
        return self._poses_of_the_gone + sum(each.sent for each in self._viewers)

    @without_token
    async def view(self, request: web.Request) -> web.StreamResponse:
        name = request.match_info["stage"]

        async def admit(token: str) -> Audience | None:
            if (ticket := await self._ticket(name, token)) is None:
                return None
            theirs = [
                each for each, held in self._watching.values() if ticket.pupil_id and held.pupil_id == ticket.pupil_id
            ]
            if len(theirs) >= limits.PAGES_OF_A_PUPIL:
                hang_up(theirs[0])
            self._watching[id(request)], viewer.may_say = (request, ticket), ticket.may_say
            stack.callback(self._watching.pop, id(request))
            if (audience := self._audiences.get(name)) is None:
                audience = self._audiences[name] = ticket.audience()
            return audience

        async with self._sockets.accept(request, limits.LINE_BYTES, _HEARTBEAT_SECONDS) as socket:
            with ExitStack() as stack:
                self._viewers.add(
                    viewer := ViewSocket(self._faults, f"viewer {request.remote}", socket, self._shares.pacer())
                )
                stack.callback(self._forget, viewer)
                await viewer.serve(admit)
        return socket

    @without_token
    async def asset(self, request: web.Request) -> web.StreamResponse:
        """At one address for every stage, so that a browser downloads a body once."""
        if "stage" in request.match_info:
            raise web.HTTPPermanentRedirect(f"../../../assets/{request.match_info['digest']}")
        return asset_response(self._asset_builder, request.match_info["digest"])

    def projected_replays(self, lesson: Lesson) -> dict[int, Replay]:
        """By number, the latest that its teacher has open, while the debrief is projected. A changed one is last."""
        if lesson.register.head.projected != "debrief":
            return {}
        theirs = [
            (int(name.removeprefix("replay-")), replay)
            for name, (replay, pupil_id) in self.replays.items()
            if replay.lesson is lesson and pupil_id is None
        ]
        return dict(sorted(theirs[-_SIDE_BY_SIDE:], key=lambda each: (not each[1].changes.is_empty, each[1].room_id)))

    def check_tickets(self) -> None:
        for request, ticket in list(self._watching.values()):
            if not ticket.is_valid():
                hang_up(request)

    async def close(self) -> None:
        self._sockets.hang_up()
        self.posing.close()
        self.placer.close()
        await self._asset_builder.close()

    async def find_room(self, class_id: str, room_id: str) -> tuple[Lesson, Room] | None:
        with suppress(GreenroomError, ValueError):
            lesson = await self._school.lesson(int(class_id))
            return lesson, lesson.register.room(int(room_id))
        return None

    def _forget(self, viewer: ViewSocket) -> None:
        self._viewers.remove(viewer)
        self._poses_of_the_gone += viewer.sent

    async def _ticket(self, name: str, token: str) -> _Ticket | None:
        if teacher := self._school.teachers.find(token):
            await self._school.hold(teacher.id)
            ticket = await self._director_ticket(name, teacher)
        elif projection := await find_projection(self._school, token):
            ticket = await self._projector_ticket(name, projection)
        elif found := await self._school.find(token):
            ticket = self._replay_ticket(name, found[1].id) or self._pupil_ticket(name, *found)
        else:
            return None
        return ticket if ticket and ticket.is_valid() else None

    def _replay_ticket(self, name: str, pupil_id: int | None) -> _Ticket | None:
        if name not in self.replays or self.replays[name][1] != pupil_id:
            return None
        return _Ticket(lambda: self.placer.broadcast(self.replays[name][0]), lambda: name in self.replays, pupil_id)

    async def _director_ticket(self, name: str, teacher: Teacher) -> _Ticket | None:
        if ticket := self._replay_ticket(name, None):
            class_id = self.replays[name][0].lesson.register.head.id
            return _Ticket(ticket.audience, lambda: ticket.is_valid() and self._school.directs(teacher, class_id))
        is_theirs = name.partition("-")[0] in map(str, self._school.classes_of(teacher.id))
        if not is_theirs or name.count("-") != 2 or (found := await self.find_room(*name.split("-")[:2])) is None:
            return None
        lesson, room = found
        return _Ticket(
            lambda: self.placer.room(lesson, room),
            lambda: self._school.directs(teacher, room.class_id) and room_stage(lesson.register.room(room.id)) == name,
        )

    async def _projector_ticket(self, name: str, projection: Projection) -> _Ticket | None:
        """The teacher's own, for as long as that stage is on show, and without the lines that are not for the class."""

        def on_show() -> dict[str, int]:
            register = projection.lesson.register
            if (room_id := register.head.projected_room) is not None:
                return {room_stage(register.room(room_id)): room_id}
            return {f"replay-{key}": each.room_id for key, each in self.projected_replays(projection.lesson).items()}

        room_id, class_id = on_show().get(name), projection.class_id
        open_now = sum(held.projecting == class_id for _, held in self._watching.values())
        if room_id is None or open_now >= _SIDE_BY_SIDE * limits.PROJECTORS:
            return None
        if (ticket := await self._director_ticket(name, projection.teacher)) is None:
            return None
        return replace(
            ticket,
            is_valid=lambda: ticket.is_valid() and name in on_show(),
            projecting=class_id,
            may_say=partial(projection.may_say, room_id),
        )

    def _pupil_ticket(self, name: str, lesson: Lesson, pupil: Pupil) -> _Ticket:
        def audience() -> Audience:
            if pupil.step == "dressing":
                return self.placer.dressing_room(lesson, pupil.id)
            return self.placer.room(lesson, lesson.register.room(pupil.room_id))

        def is_valid() -> bool:
            now = lesson.register.pupils.get(pupil.id)
            return pupil.class_id in self._school.classes and now is not None and pupil_stage(lesson, now) == name

        return _Ticket(audience, is_valid, pupil.id)
