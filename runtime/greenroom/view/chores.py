"""Work done in another process, so that the window never waits for it. Its results arrive in a disk cache."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVarTuple

from greenroom.base.processes import python_command

_Arguments = TypeVarTuple("_Arguments")


class Chore:
    """One that cannot be started counts as finished, like one that crashes."""

    def __init__(self, work: Callable[[*_Arguments], None], *arguments: *_Arguments) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        with suppress(OSError), tempfile.TemporaryFile() as order:  # A pipe would fill, and make us wait.
            pickle.dump((work, arguments), order)
            order.seek(0)
            nowhere = subprocess.DEVNULL
            self._process = subprocess.Popen(python_command(__name__), stdin=order, stdout=nowhere, stderr=nowhere)

    @property
    def finished(self) -> bool:
        return self._process is None or self._process.poll() is not None

    def cancel(self) -> None:
        if self._process is not None:
            self._process.terminate()
            self._process.wait()


if __name__ == "__main__":
    work, arguments = pickle.load(sys.stdin.buffer)  # Both ends are this program.
    work(*arguments)
