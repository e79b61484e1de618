"""What every request must pass, and what every response carries."""

import hmac
import ipaddress
from collections.abc import Callable, Iterable
from typing import TypeVar
from urllib.parse import unquote_to_bytes

from aiohttp import web
from aiohttp.typedefs import Handler

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.net.address import is_loopback, origin_of

TOKEN_HEADER = "Greenroom-Token"  # percent-encoded. Not Authorization, which a proxy's own login may need.

_Handler = TypeVar("_Handler")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "media-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "Greenroom",
}
_FIX = "if it is yours, start Greenroom with --public-url and the address that the browser shows"
_WITHOUT_TOKEN = "greenroom_without_token"
_STREAMING = "greenroom_streaming"


def without_token(handler: _Handler) -> _Handler:
    """Exempts a function that serves nothing about the stage, or that asks for the token itself."""
    setattr(handler, _WITHOUT_TOKEN, True)
    return handler


def streaming(handler: _Handler) -> _Handler:
    """Marks a function that reads a large body in pieces, and keeps to a limit of its own."""
    setattr(handler, _STREAMING, True)
    return handler


def is_token(offered: bytes, token: str | None) -> bool:
    return not token or hmac.compare_digest(offered, token.encode(errors="surrogatepass"))


def guarded_application(
    bound_to: str, token: str | None, public_urls: Iterable[str], report: Callable[[str, str], None]
) -> web.Application:
    """`bound_to` is the listener's own address, and `public_urls` are those by which a proxy or a name reaches it."""
    public = {origin for url in public_urls if (origin := origin_of(url))}

    def is_ours(host: str) -> bool:
        # Whoever owns a name can point it here, and their page would then count as ours. A number has no owner.
        by_number = not is_loopback(bound_to) and _is_number(host)
        return by_number or is_loopback(host) or any(host == origin.host for origin in public)

    def refusal(request: web.Request, header: str, problem: str) -> web.HTTPForbidden:
        report(f"web client {request.remote}", f"refused {header} {quote(request.headers.get(header, ''))}; {_FIX}")
        return web.HTTPForbidden(text=f"{problem}; {_FIX}.")

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        authority = request.headers.get("Host", "")
        asked_for = origin_of(f"http://{authority}")
        if asked_for is None or not is_ours(asked_for.host):
            raise refusal(request, "Host", "This server does not answer to that name")
        own = {asked_for, origin_of(f"https://{authority}") or asked_for, *public}
        if any(origin_of(origin) not in own for origin in request.headers.getall("Origin", ())):
            raise refusal(request, "Origin", "A page from another address may not use this server")
        streams = getattr(request.match_info.handler, _STREAMING, False)
        if not streams and (request.content_length or 0) > limits.REQUEST_BYTES:
            raise web.HTTPRequestEntityTooLarge(limits.REQUEST_BYTES, request.content_length or 0)
        offered = unquote_to_bytes(request.headers.get(TOKEN_HEADER, "").encode(errors="surrogateescape"))
        if not (getattr(request.match_info.handler, _WITHOUT_TOKEN, False) or is_token(offered, token)):
            raise web.HTTPForbidden(text="The token is missing or wrong; open the whole address that was printed.")
        return await handler(request)

    app = web.Application(middlewares=[guard], client_max_size=limits.REQUEST_BYTES)
    app.on_response_prepare.append(_add_headers)
    return app


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")


def _is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
