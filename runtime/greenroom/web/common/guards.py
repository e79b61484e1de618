"""What every request must pass, and what every response carries."""

import hmac
from collections.abc import Callable, Iterable
from time import monotonic
from typing import TypeVar
from urllib.parse import unquote_to_bytes

from aiohttp import web
from aiohttp.typedefs import Handler

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.net.address import is_loopback, is_number, origin_of
from greenroom.web.common.embedding import EmbeddingSites, how_to_allow

TOKEN_HEADER = "Greenroom-Token"  # percent-encoded. Not Authorization, which a proxy's own login may need.

_Handler = TypeVar("_Handler")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "media-src {}; base-uri 'none'; form-action 'self'; frame-ancestors {}; require-trusted-types-for 'script'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "Greenroom",
}
_FIX = "if it is yours, start Greenroom with --public-url and the address that the browser shows"
_REPEAT_SECONDS = 10.0  # A page that is refused keeps trying, and would fill the log.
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


def offered_token(request: web.Request) -> bytes:
    return unquote_to_bytes(request.headers.get(TOKEN_HEADER, "").encode(errors="surrogateescape"))


def guarded_application(
    bound_to: str,
    token: str | Callable[[web.Request], object] | None,
    public_urls: Iterable[str],
    report: Callable[[str, str], None],
    sites: EmbeddingSites | None = None,
    plays_blobs: bool = False,
) -> web.Application:
    """`bound_to` is the listener's own address, and `public_urls` are those by which a proxy or a name reaches it.

    A server with many tokens gives a function as `token`, which finds who is asking, or None.
    `sites` is None for a server that has no --allow-origin. With `plays_blobs`, pages may play what they have fetched.
    """
    public = {origin for url in public_urls if (origin := origin_of(url))}
    allowed = sites.origins if sites else ()
    policy = _POLICY.format("'self'" + " blob:" * plays_blobs, " ".join(["'self'", *map(str, allowed)]))
    headers = {"Content-Security-Policy": policy, **_HEADERS}
    last_fault, logged_at = "", 0.0

    def is_ours(host: str) -> bool:
        # Whoever owns a name can point it here, and their page would then count as ours. A number has no owner.
        by_number = not is_loopback(bound_to) and is_number(host)
        return by_number or is_loopback(host) or any(host == origin.host for origin in public)

    def has_token(request: web.Request) -> bool:
        return token(request) is not None if callable(token) else is_token(offered_token(request), token)

    def log(request: web.Request, fault: str) -> None:
        nonlocal last_fault, logged_at
        if fault != last_fault or monotonic() - logged_at > _REPEAT_SECONDS:
            last_fault, logged_at = fault, monotonic()
            report(f"web client {request.remote}", fault)

    def refusal(request: web.Request, header: str, problem: str) -> web.HTTPForbidden:
        value, fix = request.headers.get(header, ""), _FIX
        if sites and header == "Origin":
            fix = f"{how_to_allow(value)} (or, for a proxy in front of the stage, --public-url)"
        log(request, f"refused {header} {quote(value)}; {fix}")
        return web.HTTPForbidden(text=f"{problem}; {fix}.")

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        authority = request.headers.get("Host", "")
        asked_for = origin_of(f"http://{authority}")
        if asked_for is None or not is_ours(asked_for.host):
            raise refusal(request, "Host", "This server does not answer to that name")
        own = {asked_for, origin_of(f"https://{authority}") or asked_for, *public, *allowed}
        if any(origin_of(origin) not in own for origin in request.headers.getall("Origin", ())):
            raise refusal(request, "Origin", "A page from another address may not use this server")
        if sites and (answer := sites.preflight(request, TOKEN_HEADER)) is not None:
            return answer
        if sites and (fault := sites.foreseen_refusal(request)):
            log(request, fault)
        streams = getattr(request.match_info.handler, _STREAMING, False)
        if not streams and (request.content_length or 0) > limits.REQUEST_BYTES:
            raise web.HTTPRequestEntityTooLarge(limits.REQUEST_BYTES, request.content_length or 0)
        if not (getattr(request.match_info.handler, _WITHOUT_TOKEN, False) or has_token(request)):
            raise web.HTTPForbidden(text="The token is missing or wrong; open the whole address that was printed.")
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(headers)
        response.headers.setdefault("Cache-Control", "no-store")
        if sites:
            sites.add_headers(request, response)

    app = web.Application(middlewares=[guard], client_max_size=limits.REQUEST_BYTES)
    app.on_response_prepare.append(add_headers)
    return app
