"""The addresses of one stage. A server with several stages gives each its own prefix."""

from aiohttp import web

from greenroom.content import limits
from greenroom.net.hub import Hub
from greenroom.web.event_socket import EventSocket
from greenroom.web.guards import without_token
from greenroom.web.sockets import Sockets


def add_events(app: web.Application, hub: Hub, prefix: str = "") -> None:
    sockets = Sockets(app)

    async def events(request: web.Request) -> web.StreamResponse:
        async with sockets.accept(request, limits.WEBSOCKET_MESSAGE_BYTES) as socket:
            await EventSocket(hub, request, socket).serve()
        return socket

    app.router.add_get(f"{prefix}/events", without_token(events))
