"""Builds the cast's meshes in another process, so that the window never waits for them."""

from collections.abc import Sequence
from concurrent.futures import Future

from greenroom.base.worker_pool import WorkerPool
from greenroom.bodies.cache import Detail, is_prepared, prepare
from greenroom.content.appearance.looks import Look

_IDLE_SECONDS = 1.0


class MeshBuilder:
    """Fills the disk cache with the meshes that a cast lacks, and says who is still waiting."""

    def __init__(self, detail: Detail) -> None:
        self.detail: Detail = detail
        self.waiting: list[Look] = []  # those with no meshes yet
        self.failed = False  # The worker crashed or had nowhere to keep its work, and will not be tried again.
        self._pool = WorkerPool(idle_seconds=_IDLE_SECONDS)
        self._building: Future[None] | None = None
        self._cast: Sequence[Look] = ()

    def attend(self, looks: Sequence[Look]) -> None:
        """Call it every frame with the present cast."""
        if self._building is not None:
            finished = self._building.done()
            self.waiting = self._uncached(self.waiting)
            if not finished:
                return
            self._building, self.failed, self.waiting = None, bool(self.waiting), []
        if looks != self._cast and not self.failed:
            self._cast, self.waiting = looks, self._uncached(looks)
            self._building = self._pool.submit(prepare, self.waiting, self.detail) if self.waiting else None

    def close(self) -> None:
        self._pool.close()

    def _uncached(self, looks: Sequence[Look]) -> list[Look]:
        return [look for look in dict.fromkeys(looks) if not is_prepared(look, self.detail)]
