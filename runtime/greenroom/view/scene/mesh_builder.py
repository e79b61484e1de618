"""Builds the cast's meshes in another process, so that the window never waits for them."""

from collections.abc import Sequence

from greenroom.bodies.cache import Detail, is_prepared, prepare
from greenroom.content.appearance.looks import Look
from greenroom.view.chores import Chore


class MeshBuilder:
    def __init__(self, detail: Detail) -> None:
        self.detail: Detail = detail
        self.waiting: list[Look] = []  # those with no meshes yet
        self.failed = False  # The worker crashed or had nowhere to keep its work, and will not be tried again.
        self._worker: Chore | None = None
        self._cast: Sequence[Look] = ()

    def attend(self, looks: Sequence[Look]) -> None:
        """Call it every frame with the present cast."""
        if self._worker is not None:
            finished = self._worker.finished
            self.waiting = self._uncached(self.waiting)
            if not finished:
                return
            self._worker, self.failed, self.waiting = None, bool(self.waiting), []
        if looks != self._cast and not self.failed:
            self._cast, self.waiting = looks, self._uncached(looks)
            self._worker = Chore(prepare, self.waiting, self.detail) if self.waiting else None

    def close(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
            self._worker = None

    def _uncached(self, looks: Sequence[Look]) -> list[Look]:
        return [look for look in dict.fromkeys(looks) if not is_prepared(look, self.detail)]
