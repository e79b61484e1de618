"""Files at unguessable addresses, for links and <video> elements, which cannot send a token."""

import asyncio
import hmac
import io
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import segno
from aiohttp import web

from greenroom.web.common.guards import without_token

_EXPORTS_KEPT = 50


@dataclass(frozen=True, slots=True)
class Offer:
    """One file that can be fetched, with its media type and the class that it belongs to."""

    class_id: int
    content: bytes | Path | Callable[[], bytes]  # A function runs at each download, so it knows what has been hidden.
    type: str
    saved_as: str | None = None  # With a name, it is downloaded and not shown.


class Files:
    """The files that are on offer, by their addresses, and the route that serves them."""

    def __init__(self, secret: str) -> None:
        self._secret = secret.encode()
        self._offers: OrderedDict[str, Offer] = OrderedDict()

    def offer(self, folder: str, identity: object, offer: Offer) -> str:
        """Its address, which is the same for the same `identity` after a restart."""
        key = hmac.new(self._secret, ascii((folder, offer.class_id, identity)).encode(), "sha256").hexdigest()[:32]
        address = f"{folder}/{key}"
        if address not in self._offers:
            self._offers[address] = offer
            exports = [name for name, each in self._offers.items() if callable(each.content)]
            for name in exports[:-_EXPORTS_KEPT]:
                del self._offers[name]
        return address

    def offer_qr_code(self, class_id: int, link: str) -> str:
        return self.offer("qr", link, Offer(class_id, _qr_code(link), "image/svg+xml"))

    def withdraw(self, class_id: int) -> None:
        self._offers = OrderedDict((name, each) for name, each in self._offers.items() if each.class_id != class_id)

    def withdraw_address(self, address: str) -> None:
        self._offers.pop(address, None)

    @without_token
    async def serve(self, request: web.Request) -> web.StreamResponse:
        if (offer := self._offers.get("{folder}/{key}".format(**request.match_info))) is None:
            raise web.HTTPNotFound(text="This link has expired. Ask for it again on the director's page.")
        headers = {"Content-Type": offer.type}
        if offer.saved_as:
            headers["Content-Disposition"] = f'attachment; filename="{offer.saved_as}"'
        if isinstance(offer.content, Path):
            return web.FileResponse(offer.content, headers=headers)
        body = await asyncio.to_thread(offer.content) if callable(offer.content) else offer.content
        return web.Response(body=body, headers=headers)


@lru_cache(maxsize=16)
def _qr_code(link: str) -> bytes:
    drawing = io.BytesIO()
    segno.make(link, micro=False).save(drawing, kind="svg", scale=8, light="white")
    return drawing.getvalue()
