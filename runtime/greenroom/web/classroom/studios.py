"""The studio, for the director. Each runs in a process of its own, and is passed on at a secret address."""

import asyncio
import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL, PIPE

import aiohttp
from aiohttp import web
from yarl import URL

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.processes import python_command
from greenroom.rooms.records import Teacher
from greenroom.rooms.school import School
from greenroom.web.common.guards import TOKEN_HEADER, without_token
from greenroom.web.common.relaying import NO_LIMIT, chosen, is_websocket, join_sockets, pass_on
from greenroom.web.common.sockets import Sockets, hang_up

# The teacher may be editing while a lesson goes on.
_ALERT_NOTICE = (
    '<link rel="stylesheet" href="static/classroom/director/urgent.css">'
    '<script type="module" src="static/classroom/director/urgent_in_studio.js"></script>'
)


@dataclass(slots=True)
class _Studio:
    teacher: Teacher
    path: Path
    process: asyncio.subprocess.Process
    page: URL
    secret: str
    tabs: list[web.Request] = field(default_factory=list)


class Studios:
    """The studio processes that are open, one for each file, and the relay through which the director uses them."""

    def __init__(self, school: School) -> None:
        self._school = school
        self._studios: dict[str, _Studio] = {}
        self._sockets, self._turn = Sockets(), asyncio.Lock()

    async def open(self, teacher: Teacher, path: Path) -> str:
        async with self._turn:
            for ended in [key for key, each in self._studios.items() if not self._is_open(each)]:
                await _stop(self._studios.pop(ended))  # First, since it may still be saving the same file.
            key = next((key for key, each in self._studios.items() if each.path == path), None)
            if key is None:
                theirs = [key for key, each in self._studios.items() if each.teacher.id == teacher.id]
                await self._make_room(theirs, limits.OPEN_STUDIOS, "close the tab of one")
                await self._make_room(list(self._studios), limits.STUDIOS_OF_ALL_TEACHERS, "try again later")
                key = secrets.token_hex(16)
                self._studios[key] = await _start(teacher, path)
            return f"edit/{key}{self._studios[key].page.path}"

    async def close_file(self, path: Path) -> None:
        async with self._turn:
            for key in [key for key, each in self._studios.items() if each.path == path]:
                await _stop(self._studios.pop(key))

    def is_used_by(self, teacher_id: int) -> bool:
        return any(each.tabs and each.teacher.id == teacher_id for each in self._studios.values())

    def check_links(self) -> None:
        """A studio ends with the link that opened it."""
        for studio in self._studios.values():
            if not self._is_open(studio):
                assert studio.process.stdin is not None
                studio.process.stdin.close()
                for request in studio.tabs:
                    hang_up(request)

    async def close(self) -> None:
        self._sockets.hang_up()
        await asyncio.gather(*map(_stop, self._studios.values()))

    @without_token
    async def relay(self, request: web.Request) -> web.StreamResponse:
        if (studio := self._studios.get(request.match_info["key"])) is None or not self._is_open(studio):
            raise web.HTTPNotFound(text="This studio has closed. Open it again from the director's page.")
        if request.match_info["rest"] == "alerts":
            return web.json_response({"pressing": self._school.pressing(studio.teacher.id)})
        inside = studio.page.with_path("/" + request.match_info["rest"]).with_query(request.query)
        headers = {TOKEN_HEADER: studio.secret} | chosen(request.headers, ["Range"])
        try:
            async with aiohttp.ClientSession(headers=headers, auto_decompress=False, timeout=NO_LIMIT) as session:
                if is_websocket(request):
                    async with session.ws_connect(inside, max_msg_size=0) as inner:
                        return await self._join(request, inner, studio)
                async with session.request(request.method, inside, data=await request.read() or None) as reply:
                    if inside.path == studio.page.path and reply.status == web.HTTPOk.status_code:
                        page = (await reply.text()).replace("</head>", f"{_ALERT_NOTICE}</head>")
                        return web.Response(text=page, content_type="text/html")
                    return await pass_on(request, reply)
        except aiohttp.ClientError:
            raise web.HTTPBadGateway(text="The studio has stopped. Open it again from the director's page.") from None

    async def _join(
        self, request: web.Request, inner: aiohttp.ClientWebSocketResponse, studio: _Studio
    ) -> web.StreamResponse:
        async with self._sockets.accept(request, limits.WEBSOCKET_MESSAGE_BYTES) as outer:
            studio.tabs.append(request)
            try:
                await join_sockets(inner, outer)
            finally:
                studio.tabs.remove(request)
        return outer

    def _is_open(self, studio: _Studio) -> bool:
        is_theirs = self._school.teachers.link_works(studio.teacher) and self._school.holding.has(studio.teacher.id)
        return studio.process.returncode is None and is_theirs

    async def _make_room(self, keys: list[str], most: int, advice: str) -> None:
        if len(keys) >= most:
            unused = next((key for key in keys if not self._studios[key].tabs), None)
            if unused is None:
                raise GreenroomError(f"{most} studios are open already; {advice}.")
            await _stop(self._studios.pop(unused))


async def _start(teacher: Teacher, path: Path) -> _Studio:
    command = python_command("greenroom.web.classroom.studio_process", str(path))
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=path.parent)
    assert process.stdout is not None
    told = json.loads(await process.stdout.readline() or "{}")
    if "page" not in told:
        await process.communicate()
        raise GreenroomError(f"The studio cannot open {told.get('fault', path)}")
    return _Studio(teacher, path, process, URL(told["page"]), told["secret"])


async def _stop(studio: _Studio) -> None:
    assert studio.process.stdin is not None
    studio.process.stdin.close()
    await studio.process.wait()
