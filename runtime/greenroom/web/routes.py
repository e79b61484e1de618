"""The addresses of one stage."""

from aiohttp import web

from greenroom.content import limits
from greenroom.net.hub import Hub
from greenroom.web.broadcast import Broadcast, PosedHere
from greenroom.web.event_socket import EventSocket
from greenroom.web.guards import is_token, without_token
from greenroom.web.sockets import Sockets
from greenroom.web.view_socket import ViewSocket
from greenroom.web.workshop import Workshop

_HEARTBEAT_SECONDS = 30.0
_ASSET_HEADERS = {"Content-Encoding": "gzip", "Cache-Control": "private, max-age=31536000, immutable"}


def asset_response(workshop: Workshop, digest: str) -> web.Response:
    if (asset := workshop.find(digest)) is None:
        raise web.HTTPNotFound
    return web.Response(body=asset.gzipped, headers=_ASSET_HEADERS)


class StageRoutes:
    def __init__(self, hub: Hub, workshop: Workshop, camera: str | None = None) -> None:
        self._hub, self._workshop = hub, workshop
        self._broadcast = Broadcast(PosedHere(hub.live), workshop, camera, reasons=True)
        self._senders, self._viewers = Sockets(), Sockets()

    @without_token
    async def events(self, request: web.Request) -> web.StreamResponse:
        async with self._senders.accept(request, limits.WEBSOCKET_MESSAGE_BYTES) as socket:
            await EventSocket(self._hub, request, socket).serve()
        return socket

    @without_token
    async def view(self, request: web.Request) -> web.StreamResponse:
        async with self._viewers.accept(request, limits.LINE_BYTES, _HEARTBEAT_SECONDS) as socket:
            await ViewSocket(self._hub.faults, f"viewer {request.remote}", socket).serve(self._admit)
        return socket

    async def _admit(self, token: str) -> Broadcast | None:
        return self._broadcast if is_token(token.encode(), self._hub.token) else None

    async def asset(self, request: web.Request) -> web.StreamResponse:
        return asset_response(self._workshop, request.match_info["digest"])

    def hang_up(self) -> None:
        self._senders.hang_up()
        self._viewers.hang_up()
