"""Files at unguessable addresses, for links and <video> elements, which cannot send a token."""

import asyncio
import hmac
import io
import secrets
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import segno
from aiohttp import web

from greenroom.rooms.school import School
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
    """The files that are on offer, by their addresses, and the route that serves them.

    An address ends when the link of its class's teacher does, or the class is handed to another.
    """

    def __init__(self, school: School) -> None:
        self._school, self._spare_secret = school, secrets.token_hex()
        self._signed_with: dict[str, str] = {}  # by address
        self._exporting = asyncio.Lock()  # Exports are written one at a time, which leaves time for lessons.
        self._offers: OrderedDict[str, Offer] = OrderedDict()

    def offer(self, folder: str, identity: object, offer: Offer) -> str:
        """Its address, which is the same for the same `identity` after a restart."""
        secret = self._secret(offer.class_id)
        key = hmac.new(secret.encode(), ascii((folder, offer.class_id, identity)).encode(), "sha256").hexdigest()[:32]
        address = f"{folder}/{key}"
        if address not in self._offers:
            self._offers[address], self._signed_with[address] = offer, secret
            exports = [name for name, each in self._offers.items() if callable(each.content)]
            for name in exports[:-_EXPORTS_KEPT]:
                self.withdraw_address(name)
        return address

    def offer_qr_code(self, class_id: int, link: str) -> str:
        return self.offer("qr", link, Offer(class_id, _qr_code(link), "image/svg+xml"))

    def withdraw(self, class_id: int) -> None:
        for address in [name for name, each in self._offers.items() if each.class_id == class_id]:
            self.withdraw_address(address)

    def withdraw_address(self, address: str) -> None:
        self._offers.pop(address, None)
        self._signed_with.pop(address, None)

    def _secret(self, class_id: int) -> str:
        """A class whose teacher was withdrawn still shows its pupils the introduction."""
        return (class_id in self._school.classes and self._school.teacher_of(class_id).secret) or self._spare_secret

    @without_token
    async def serve(self, request: web.Request) -> web.StreamResponse:
        offer = self._offers.get(address := "{folder}/{key}".format(**request.match_info))
        if offer is None or self._signed_with[address] != self._secret(offer.class_id):
            raise web.HTTPNotFound(text="This link has expired. Ask for it again on the director's page.")
        headers = {"Content-Type": offer.type}
        if offer.saved_as:
            headers["Content-Disposition"] = f'attachment; filename="{offer.saved_as}"'
        if isinstance(offer.content, Path):
            return web.FileResponse(offer.content, headers=headers)
        if not callable(offer.content):
            return web.Response(body=offer.content, headers=headers)
        async with self._exporting:
            return web.Response(body=await asyncio.to_thread(offer.content), headers=headers)


@lru_cache(maxsize=16)
def _qr_code(link: str) -> bytes:
    drawing = io.BytesIO()
    segno.make(link, micro=False).save(drawing, kind="svg", scale=8, light="white")
    return drawing.getvalue()
