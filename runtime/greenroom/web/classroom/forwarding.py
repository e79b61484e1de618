"""Among several servers, a request is passed to the one that holds its class, so the proxy may send it to any."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp
from aiohttp import WSCloseCode, web
from aiohttp.typedefs import Handler
from yarl import URL

from greenroom.base import limits
from greenroom.net.fault_log import FaultLog
from greenroom.rooms.errors import HeldElsewhereError
from greenroom.rooms.holding import Holding
from greenroom.web.common import relaying
from greenroom.web.common.guards import TOKEN_HEADER
from greenroom.web.common.sockets import Sockets, accepted_socket, hang_up

_FORWARDED = "Greenroom-Forwarded"  # Such a request goes no further.
_PASSED_ON = TOKEN_HEADER, "Content-Length", "Content-Type", "Range"
_CONNECTING_SECONDS = 3.0
_SEARCH_SECONDS = 20.0  # for a reply to begin; a spreadsheet is made when it is fetched
_HEARTBEAT_SECONDS = 30.0
_LOOK_SECONDS = 1.0
_UNREACHABLE = "The server that has this class does not answer. Try again in a moment."
_ADVICE = "does not answer; if it is running, its --host must be an address that the other servers can reach"


@dataclass(frozen=True, eq=False, slots=True)
class _Relay:
    held: HeldElsewhereError
    deadline: asyncio.Timeout  # It is set when another server takes the teacher.


class Forwarding:
    """A middleware. A handler needs to do nothing but ask the school for its class before it answers."""

    def __init__(self, holding: Holding, faults: FaultLog) -> None:
        self._holding, self._faults = holding, faults
        self._relays: set[_Relay] = set()
        self._sockets = Sockets(limits.SERVER_CLIENTS)
        holding.on_taken = self._end_relays

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except HeldElsewhereError as held:
            if _FORWARDED not in request.headers and (response := await self._to_holder(request, held)) is not None:
                return response
            if (socket := accepted_socket(request)) is not None:
                return socket  # It closes with no code of ours, so the page tries again.
            return web.json_response({"message": _UNREACHABLE}, status=web.HTTPServiceUnavailable.status_code)
        except web.HTTPNotFound:
            # A download, a mesh or a studio has only a key, which one server knows.
            if _FORWARDED not in request.headers and request.match_info.http_exception is None:
                for address in await self._holding.other_servers():
                    if (response := await self._search(request, address)) is not None:
                        return response
            raise

    def hang_up(self) -> None:
        self._sockets.hang_up()
        for relay in self._relays:
            _expire(relay)

    async def yield_when_cut_off(self) -> None:
        """If only this server has lost the database, its classes must go on at the others, and not wait here."""
        alone_for = 0.0
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            is_alone = self._holding.is_cut_off and await self._another_is_well()
            alone_for = alone_for + _LOOK_SECONDS if is_alone else 0.0
            if alone_for >= limits.SILENT_SERVER_SECONDS and self._holding.is_cut_off:
                self._holding.give_up()

    async def _another_is_well(self) -> bool:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_CONNECTING_SECONDS)) as session:
            for address in await self._holding.other_servers():
                with suppress(aiohttp.ClientError, TimeoutError):
                    async with session.get(f"http://{address}/healthz") as reply:
                        if reply.ok:
                            return True
        return False

    def _end_relays(self, teacher_id: int, address: str) -> None:
        """The last holder may only be paused, and then its sockets stay open and say nothing."""
        for relay in self._relays:
            if relay.held.teacher_id == teacher_id and relay.held.address != address:
                _expire(relay)

    async def _to_holder(self, request: web.Request, held: HeldElsewhereError) -> web.StreamResponse | None:
        deadline = asyncio.timeout(None)
        try:
            async with deadline, _session(request) as session:
                self._relays.add(relay := _Relay(held, deadline))
                try:
                    if relaying.is_websocket(request):
                        return await self._relay_socket(request, session, held.address)
                    body = request.content if request.can_read_body else await request.read() or None
                    async with await _ask(request, session, held.address, body) as reply:
                        return await relaying.pass_on(request, reply)
                finally:
                    self._relays.remove(relay)
        except aiohttp.WSServerHandshakeError as refusal:
            return None if accepted_socket(request) is not None else web.Response(status=refusal.status)
        except (aiohttp.ClientError, OSError):  # A timeout is one of these.
            if deadline.expired():
                hang_up(request)  # Its reply may have begun.
            else:
                self._faults.report(f"the server at {held.address}", _ADVICE)
            return None

    async def _search(self, request: web.Request, address: str) -> web.StreamResponse | None:
        with suppress(aiohttp.ClientError, OSError):
            async with _session(request) as session:
                if relaying.is_websocket(request):
                    return await self._relay_socket(request, session, address)
                async with asyncio.timeout(_SEARCH_SECONDS):
                    reply = await _ask(request, session, address, await request.read() or None)
                async with reply:
                    if reply.status != web.HTTPNotFound.status_code:
                        return await relaying.pass_on(request, reply)
        return None

    async def _relay_socket(
        self, request: web.Request, session: aiohttp.ClientSession, address: str
    ) -> web.StreamResponse:
        async with asyncio.timeout(_CONNECTING_SECONDS):
            inner = await session.ws_connect(_there(request, address), max_msg_size=0)
        async with self._outer(request, inner) as outer:
            await relaying.join_sockets(inner, outer)
            if inner.close_code in (None, WSCloseCode.ABNORMAL_CLOSURE):
                hang_up(request)
            else:
                await outer.close(code=inner.close_code or WSCloseCode.OK)
        return outer

    @asynccontextmanager
    async def _outer(
        self, request: web.Request, inner: aiohttp.ClientWebSocketResponse
    ) -> AsyncIterator[web.WebSocketResponse]:
        """The page's socket. If it is open already, its first message had the token that showed where it belongs."""
        if (socket := accepted_socket(request)) is None:
            async with self._sockets.accept(request, limits.WEBSOCKET_MESSAGE_BYTES, _HEARTBEAT_SECONDS) as new:
                yield new
            return
        if socket.first_message:
            await relaying.pass_message(socket.first_message, inner)
        yield socket


def _expire(relay: _Relay) -> None:
    if not relay.deadline.expired():
        relay.deadline.reschedule(0)


def _session(request: web.Request) -> aiohttp.ClientSession:
    """Host and Origin are left out, since this server has checked them."""
    return aiohttp.ClientSession(
        headers={_FORWARDED: "yes"} | relaying.chosen(request.headers, _PASSED_ON),
        auto_decompress=False,
        timeout=aiohttp.ClientTimeout(total=None, connect=_CONNECTING_SECONDS),
    )


async def _ask(
    request: web.Request, session: aiohttp.ClientSession, address: str, body: object
) -> aiohttp.ClientResponse:
    return await session.request(request.method, _there(request, address), data=body, allow_redirects=False)


def _there(request: web.Request, address: str) -> URL:
    """Only the path and the query are the client's."""
    own = request.rel_url
    return URL.build(
        scheme="http", authority=address, path=own.raw_path, query_string=own.raw_query_string, encoded=True
    )
