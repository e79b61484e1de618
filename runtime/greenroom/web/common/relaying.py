"""Passing a reply, or a WebSocket's messages, on from another server."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress

import aiohttp
from aiohttp import WSMsgType, web

NO_LIMIT = aiohttp.ClientTimeout(total=None)  # A paused video holds its reply open.

_Socket = web.WebSocketResponse | aiohttp.ClientWebSocketResponse
_PASSED_ON = (
    "Accept-Ranges",
    "Cache-Control",
    "Content-Disposition",
    "Content-Encoding",
    "Content-Length",
    "Content-Range",
    "Content-Type",
    "Location",
)


def is_websocket(request: web.Request) -> bool:
    return request.headers.get("Upgrade", "").lower() == "websocket"


def chosen(headers: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    return {name: headers[name] for name in names if name in headers}


async def pass_on(request: web.Request, reply: aiohttp.ClientResponse) -> web.StreamResponse:
    """In pieces, because it may be a video of hundreds of megabytes."""
    response = web.StreamResponse(status=reply.status, headers=chosen(reply.headers, _PASSED_ON))
    try:
        await response.prepare(request)
        async for piece in reply.content.iter_any():
            await response.write(piece)
    except (ConnectionError, aiohttp.ClientError):  # Either end has gone, too late for an error's page.
        response.force_close()
    return response


async def join_sockets(one: _Socket, other: _Socket) -> None:
    """Passes each one's messages to the other, until either ends."""
    pumps = [asyncio.create_task(_pump(*ends)) for ends in ((one, other), (other, one))]
    try:
        await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for pump in pumps:
            pump.cancel()


async def pass_message(message: aiohttp.WSMessage, sink: _Socket) -> None:
    if message.type == WSMsgType.TEXT:
        await sink.send_str(message.data)
    elif message.type == WSMsgType.BINARY:
        await sink.send_bytes(message.data)


async def _pump(source: _Socket, sink: _Socket) -> None:
    with suppress(ConnectionError):
        async for message in source:
            await pass_message(message, sink)
