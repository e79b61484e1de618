"""Makes assets in another process, so that the stage never waits for one, and keeps them. Stages may share it."""

import asyncio
import logging
import pickle
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from time import monotonic
from typing import Any, TypeVarTuple

from greenroom.base import limits
from greenroom.base.processes import python_command
from greenroom.web import worker
from greenroom.web.viewer.assets import Asset

log = logging.getLogger("greenroom")

_Arguments = TypeVarTuple("_Arguments")
_Order = tuple[Any, ...]  # a function of `assets`, and its arguments

_IDLE_SECONDS = 10.0  # Then the process ends, and gives its memory back.
_FORGOTTEN_SECONDS = 2.0  # An order that nobody has asked about for so long is dropped.
_RETRY_SECONDS = 5.0
_MOST_ORDERS_KEPT = 2000


class AssetBuilder:
    def __init__(self) -> None:
        self._made: OrderedDict[_Order, Asset | None] = OrderedDict()  # the longest unused first; None if refused
        self._waiting: dict[_Order, float] = {}  # when each was last asked for
        self._ordered = asyncio.Event()
        self._working: asyncio.Task[None] | None = None

    def want(self, make: Callable[[*_Arguments], Asset], *arguments: *_Arguments) -> Asset | None:
        """None until it is made. Keep asking for as long as it is needed."""
        order = (make, *arguments)
        if order in self._made:
            self._made.move_to_end(order)
            return self._made[order]
        self._waiting[order] = monotonic()
        self._ordered.set()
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

    async def _work(self) -> None:
        try:
            command = python_command(worker.__name__)
            process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
            try:
                while order := await self._next_order():
                    self._keep(order, await _filled(order, process))
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.communicate()
        except (OSError, EOFError):
            await asyncio.sleep(_RETRY_SECONDS)  # First, because Ctrl-C ends the process too, and that is no news.
            log.warning("The process that builds meshes for browsers stopped, and will be started again.")

    async def _next_order(self) -> _Order | None:
        while True:
            for order, asked in list(self._waiting.items()):
                del self._waiting[order]  # If it crashes the process, it comes back behind the others.
                if monotonic() - asked < _FORGOTTEN_SECONDS and order not in self._made:
                    return order
            self._ordered.clear()
            try:
                await asyncio.wait_for(self._ordered.wait(), _IDLE_SECONDS)
            except TimeoutError:
                return None

    def _keep(self, order: _Order, result: Asset | str) -> None:
        if isinstance(result, str):
            log.warning("%s\nBrowsers show the stage without it.", result)
        self._made[order] = None if isinstance(result, str) else result
        while len(self._made) > _MOST_ORDERS_KEPT or self._size() > limits.BROWSER_ASSET_BYTES:
            self._made.popitem(last=False)

    def _size(self) -> int:
        return sum(len(asset.gzipped) for asset in self._made.values() if asset)


async def _filled(order: _Order, process: asyncio.subprocess.Process) -> Asset | str:
    """Pickle is safe here: both ends of the pipe are this program."""
    assert process.stdin is not None
    assert process.stdout is not None
    process.stdin.write(pickle.dumps(order))
    (length,) = worker.LENGTH.unpack(await process.stdout.readexactly(worker.LENGTH.size))
    result: Asset | str = pickle.loads(await process.stdout.readexactly(length))
    return result
