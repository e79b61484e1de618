"""Both ends of the socket over which `greenroom watch` follows a room. Its route keeps its released name."""

import asyncio
import hmac
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qs, urldefrag

import aiohttp
from aiohttp import web

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.net.address import origin_of, with_token
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Room, Teacher
from greenroom.rooms.school import School
from greenroom.rooms.staging.room_stage import PlayingStage
from greenroom.stage.mirror import StageMirror
from greenroom.web.classroom.json_sender import JsonSender
from greenroom.web.classroom.stages import Stages, attending, watch_token
from greenroom.web.common.guards import TOKEN_HEADER, without_token
from greenroom.web.common.sockets import Sockets

_LOOK_SECONDS = 0.1
_HEARTBEAT_SECONDS = 10.0
_RETRY_SECONDS = 1.0
_LOOK_AT_YOUR_PAGE = "The director's page has a message."  # The class reads this, so it says no more.
_FIX = "copy the whole command from the director's page"


def watch_link(address: str, school: School, room: Room) -> str:
    return with_token(f"{address}projector/{room.class_id}/{room.id}", watch_token(school, room))


class WatchSockets:
    """The server's end: it checks each window's token, and then sends it all that happens on one room's stage."""

    def __init__(self, school: School, stages: Stages) -> None:
        self.sockets = Sockets()
        self._school, self._stages = school, stages

    @without_token
    async def follow(self, request: web.Request) -> web.StreamResponse:
        found = await self._stages.find_room(request.match_info["class"], request.match_info["room"])
        offered = request.headers.get(TOKEN_HEADER, "").encode(errors="surrogateescape")
        if not (found and self._is_token(offered, found[1])):
            raise web.HTTPForbidden(text="This address is for `greenroom watch`, with the whole of its token.")
        teacher = self._school.teacher_of(found[1].class_id)
        async with self.sockets.accept(request, limits.LINE_BYTES, _HEARTBEAT_SECONDS) as socket:
            with attending(found[0]), JsonSender(request, socket) as sender:
                feeding = asyncio.create_task(self._feed(*found, teacher, sender))
                try:
                    async for _ in socket:
                        break
                finally:
                    feeding.cancel()
        return socket

    def _is_token(self, offered: bytes, room: Room) -> bool:
        school = self._school
        is_taught = room.class_id in school.classes and not school.teacher_of(room.class_id).is_withdrawn
        return is_taught and hmac.compare_digest(offered, watch_token(school, room).encode())

    async def _feed(self, lesson: Lesson, room: Room, teacher: Teacher, sender: JsonSender) -> None:
        told = False
        while self._school.directs(teacher, room.class_id):
            with (stage := _stage_of(lesson, room)).mirrored(sender.send):
                while self._school.directs(teacher, room.class_id) and stage is _stage_of(lesson, room):
                    if told != bool(self._school.pressing(teacher.id)):
                        told = not told
                        sender.send({"notice": _LOOK_AT_YOUR_PAGE if told else None})
                    await asyncio.sleep(_LOOK_SECONDS)
        sender.hang_up()


def _stage_of(lesson: Lesson, room: Room) -> PlayingStage:
    """It changes at Action, when the room leaves its green room, and when it moves to another process."""
    return lesson.room_stage(lesson.register.room(room.id))


@contextmanager
def following(link: str) -> Iterator[StageMirror]:
    """It yields once it has the stage, and comes back by itself if the server restarts."""
    address, fragment = urldefrag(link)
    token = parse_qs(fragment).get("token", [""])[0]
    if not (origin_of(address) and re.search(r"/projector/\d+/\d+$", address) and re.fullmatch("[0-9a-f]+", token)):
        raise GreenroomError(f"LINK: is not a room's projector link; {_FIX}")
    follower = StageMirror()
    threading.Thread(target=asyncio.run, args=[_follow(address, token, follower)], daemon=True).start()
    try:
        while not follower.ready.wait(_LOOK_SECONDS):
            notice = follower.notice  # Word of an alert may come before the stage does, and is no fault.
            if notice not in (None, _LOOK_AT_YOUR_PAGE) and not follower.ready.is_set():
                raise GreenroomError(f"{address}: {notice}")
        yield follower
    finally:
        follower.stopped = True


async def _follow(address: str, token: str, follower: StageMirror) -> None:
    patience = aiohttp.ClientTimeout(total=limits.HELLO_SECONDS)
    async with aiohttp.ClientSession(headers={TOKEN_HEADER: token}, timeout=patience) as session:
        while not follower.stopped:
            try:
                async with session.ws_connect(
                    address, heartbeat=_HEARTBEAT_SECONDS, max_msg_size=limits.FILE_BYTES
                ) as socket:
                    follower.notice = None
                    async for message in socket:
                        if follower.stopped or message.type != aiohttp.WSMsgType.TEXT:
                            break
                        follower.receive(message.json())
            except aiohttp.WSServerHandshakeError:
                follower.notice = f"The server has no such room, or the link is incomplete; {_FIX}."
            except (aiohttp.ClientError, OSError):
                follower.notice = "The server does not answer. Is `greenroom serve` running?"
            except GreenroomError as error:  # Such as an avatar's file, which only the server has.
                follower.notice = str(error)
            except (ValueError, LookupError, TypeError):
                follower.notice = "The room cannot be read. Use the same version of Greenroom as the server's."
            await asyncio.sleep(_RETRY_SECONDS)
