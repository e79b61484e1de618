"""Reading a burst in slices, so that the window's thread gets the interpreter and the stage's lock between them."""

import asyncio
from time import monotonic

REST_SECONDS = 0.001

_WORK_SECONDS = 0.005


class Pacer:
    """A timer that a reading loop consults between messages. It never sees the messages themselves."""

    def __init__(self) -> None:
        self._rest_at = monotonic() + _WORK_SECONDS

    async def rest_if_due(self) -> None:
        if monotonic() > self._rest_at:
            await asyncio.sleep(REST_SECONDS)
            self._rest_at = monotonic() + _WORK_SECONDS
