"""The addresses of one stage."""

from aiohttp import web

from greenroom.base import limits
from greenroom.net.dispatcher import Dispatcher
from greenroom.web.common.guards import is_token, without_token
from greenroom.web.common.sockets import Sockets
from greenroom.web.viewer.asset_builder import AssetBuilder
from greenroom.web.viewer.broadcast import Broadcast, LocalSource
from greenroom.web.viewer.event_socket import EventSocket
from greenroom.web.viewer.view_socket import ViewSocket

_HEARTBEAT_SECONDS = 30.0
_ASSET_HEADERS = {"Content-Encoding": "gzip", "Cache-Control": "private, max-age=31536000, immutable"}


def asset_response(asset_builder: AssetBuilder, digest: str) -> web.Response:
    if (asset := asset_builder.find(digest)) is None:
        raise web.HTTPNotFound
    return web.Response(body=asset.gzipped, headers=_ASSET_HEADERS)


class StageRoutes:
    """The handlers of /events, /view and /assets, with the sockets that they have open."""

    def __init__(self, dispatcher: Dispatcher, asset_builder: AssetBuilder, camera: str | None = None) -> None:
        self._dispatcher, self._asset_builder = dispatcher, asset_builder
        self._broadcast = Broadcast(LocalSource(dispatcher.live), asset_builder, camera, reasons=True)
        self._senders, self._viewers = Sockets(), Sockets()

    @without_token
    async def events(self, request: web.Request) -> web.StreamResponse:
        async with self._senders.accept(request, limits.WEBSOCKET_EVENT_BYTES) as socket:
            await EventSocket(self._dispatcher, request, socket).serve()
        return socket

    @without_token
    async def view(self, request: web.Request) -> web.StreamResponse:
        async with self._viewers.accept(request, limits.LINE_BYTES, _HEARTBEAT_SECONDS) as socket:
            await ViewSocket(self._dispatcher.faults, f"viewer {request.remote}", socket).serve(self._admit)
        return socket

    async def _admit(self, token: str) -> Broadcast | None:
        return self._broadcast if is_token(token.encode(), self._dispatcher.token) else None

    async def asset(self, request: web.Request) -> web.StreamResponse:
        return asset_response(self._asset_builder, request.match_info["digest"])

    async def hang_up(self, _: web.Application) -> None:
        self._senders.hang_up()
        self._viewers.hang_up()
