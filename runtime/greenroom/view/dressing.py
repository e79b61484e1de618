"""Builds the cast's meshes in another process, so that the window never waits for them."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence

from greenroom.bodies.cache import Detail, is_prepared, prepare
from greenroom.content.looks import Look


class Dresser:
    def __init__(self, detail: Detail) -> None:
        self.detail: Detail = detail
        self.waiting: list[Look] = []  # those with no meshes yet
        self.failed = False  # The worker crashed or had nowhere to keep its work, and will not be tried again.
        self._worker: subprocess.Popen[bytes] | None = None
        self._cast: Sequence[Look] = ()

    def attend(self, looks: Sequence[Look]) -> None:
        """Call it every frame with the present cast."""
        if self._worker is not None:
            finished = self._worker.poll() is not None
            self.waiting = self._uncached(self.waiting)
            if not finished:
                return
            self._worker, self.failed, self.waiting = None, bool(self.waiting), []
        if looks != self._cast and not self.failed:
            self._cast, self.waiting = looks, self._uncached(looks)
            try:
                self._worker = self._start() if self.waiting else None
            except OSError:
                self.failed, self.waiting = True, []

    def close(self) -> None:
        if self._worker is not None:
            self._worker.terminate()
            self._worker.wait()
            self._worker = None

    def _uncached(self, looks: Sequence[Look]) -> list[Look]:
        return [look for look in dict.fromkeys(looks) if not is_prepared(look, self.detail)]

    def _start(self) -> subprocess.Popen[bytes]:
        # Not multiprocessing, which would run the user's main script again. -P keeps their folder off the path.
        with tempfile.TemporaryFile() as order:
            order.write(json.dumps([self.detail, [look.model_dump() for look in self.waiting]]).encode())
            order.seek(0)
            command = [sys.executable, "-P", "-m", __name__]
            return subprocess.Popen(command, stdin=order, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


if __name__ == "__main__":
    detail, cast = json.load(sys.stdin)
    prepare([Look(**look) for look in cast], detail)
