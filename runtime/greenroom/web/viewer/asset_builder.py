"""Makes assets in another process, so that the stage never waits for one, and keeps them. Stages may share it."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Callable
from time import monotonic
from typing import Any, Protocol, TypeVarTuple

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.worker_pool import WorkerPool, WorkerStoppedError
from greenroom.web.viewer.assets import Asset

log = logging.getLogger("greenroom")

_Arguments = TypeVarTuple("_Arguments")
Order = tuple[Any, ...]  # a function of `assets`, and its arguments

_NICENESS = 5
_IDLE_SECONDS = 10.0
_FORGOTTEN_SECONDS = 2.0  # An order that nobody has asked about for so long is dropped.
_RETRY_SECONDS = 5.0
_MOST_ORDERS_KEPT = 2000


class AssetSupply(Protocol):
    """What describing a frame needs of an `AssetBuilder`, which may be in another process."""

    def want(self, make: Callable[[*_Arguments], Asset], *arguments: *_Arguments) -> Asset | None: ...

    def has_refused(self, make: Callable[[*_Arguments], Asset], *arguments: *_Arguments) -> bool: ...


class AssetBuilder:
    """A store of what browsers download, by digest. Whatever it lacks is made in the background."""

    def __init__(self) -> None:
        self._made: OrderedDict[Order, Asset | None] = OrderedDict()  # the longest unused first; None if refused
        self._waiting: dict[Order, float] = {}  # when each was last asked for
        self._pool = WorkerPool(niceness=_NICENESS, idle_seconds=_IDLE_SECONDS)
        self._working: asyncio.Task[None] | None = None

    def want(self, make: Callable[[*_Arguments], Asset], *arguments: *_Arguments) -> Asset | None:
        """None until it is made. Keep asking for as long as it is needed."""
        order = (make, *arguments)
        if order in self._made:
            self._made.move_to_end(order)
            return self._made[order]
        self._waiting[order] = monotonic()
        if self._working is None or self._working.done():
            self._working = asyncio.create_task(self._work())
        return None

    def has_refused(self, make: Callable[[*_Arguments], Asset], *arguments: *_Arguments) -> bool:
        return self._made.get((make, *arguments), ...) is None

    def find(self, digest: str) -> Asset | None:
        return next((asset for asset in reversed(self._made.values()) if asset and asset.digest == digest), None)

    async def close(self) -> None:
        if self._working:
            self._working.cancel()
            await asyncio.wait([self._working])
        self._pool.close()

    async def _work(self) -> None:
        while self._waiting:
            order = next(iter(self._waiting))
            asked = self._waiting.pop(order)  # If it crashes the process, it comes back behind the others.
            if monotonic() - asked >= _FORGOTTEN_SECONDS or order in self._made:
                continue
            try:
                self._keep(order, await self._pool.call(*order))
            except WorkerStoppedError:
                await asyncio.sleep(_RETRY_SECONDS)
                log.warning("The process that builds meshes for browsers stopped, and will be started again.")
            except GreenroomError as error:  # Trying again would fail again, and hold up the other orders each time.
                log.warning("%s\nBrowsers show the stage without it.", error)
                self._keep(order, None)

    def _keep(self, order: Order, asset: Asset | None) -> None:
        self._made[order] = asset
        while len(self._made) > _MOST_ORDERS_KEPT or self._size() > limits.BROWSER_ASSET_BYTES:
            self._made.popitem(last=False)

    def _size(self) -> int:
        return sum(len(asset.gzipped) for asset in self._made.values() if asset)
