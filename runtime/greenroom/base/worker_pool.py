"""Calling functions in other processes, so that slow or fragile work never holds up a stage.

The pools of the standard library and of loky import a random.py from the user's folder, start further processes to
track resources, and copy a call's arguments only later. The standard library's also runs the user's script again.
"""

import os
import pickle
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from greenroom.base import worker_process
from greenroom.base.errors import GreenroomError
from greenroom.base.processes import python_command

T = TypeVar("T")
Listener = Callable[[Any], None]

_UNWINDING_SECONDS = 5.0


class WorkerError(GreenroomError):
    """A call raised something other than a `GreenroomError`, or its process stopped."""


class WorkerStoppedError(WorkerError):
    """A call's process crashed or was killed. If it could not be started, `__cause__` is the `OSError`."""


class _Call(Future[T]):
    def __init__(self, listener: Listener | None) -> None:
        super().__init__()
        self.listener = listener


class WorkerPool:
    """Processes that start when they are needed, and end with this one. Any thread may use it.

    Each process makes its calls in order, and keeps its modules' state between them. If it stops, the calls that it
    was given fail, and the next call starts another.
    """

    def __init__(
        self,
        owner: str = "Greenroom",
        *,
        processes: int = 1,
        niceness: int = 0,
        idle_seconds: float | None = None,
        environment: Mapping[str, str] | None = None,
        quiet: bool = True,
    ) -> None:
        """`owner` is named when a process stops. One that has no calls for `idle_seconds` ends, to free its memory.

        `environment` adds variables to ours. Unless it is `quiet`, a process writes to our standard error.
        """
        self._stopped = f"A process of {owner}'s stopped, and will be started again. Try once more."
        self._processes, self._niceness, self._idle_seconds = processes, niceness, idle_seconds
        self._environment, self._quiet = dict(environment or {}), quiet
        self._workers: list[_Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, function: Callable[..., T], *arguments: object, listener: Listener | None = None) -> Future[T]:
        """Copy the arguments, and return without waiting. A `GreenroomError` that `function` raises is passed on.

        With a `listener`, `function` is first given a way to send it news, which it hears on another thread.
        """
        request, future = pickle.dumps((function, arguments, listener is not None)), _Call[T](listener)
        with self._lock:
            if self._closed:
                future.cancel()
                return future
            try:
                self._least_busy().give(request, future)
            except OSError as cause:
                error = WorkerStoppedError(self._stopped)
                error.__cause__ = cause
                future.set_exception(error)
        return future

    async def call(self, function: Callable[..., T], *arguments: object) -> T:
        """`submit`, for an event loop."""
        import asyncio  # Commands that have no event loop start sooner without it.

        return await asyncio.wrap_future(self.submit(function, *arguments))

    def close(self) -> None:
        """Cancel the unfinished calls and any later ones, and end the processes."""
        with self._lock:
            self._closed, workers, self._workers = True, self._workers, []
            unfinished = [future for worker in workers for future in worker.unanswered]
        for future in unfinished:
            future.cancel()
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            with suppress(subprocess.TimeoutExpired):
                worker.process.wait(_UNWINDING_SECONDS)
            worker.process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _least_busy(self) -> "_Worker":
        self._workers = [worker for worker in self._workers if worker.takes_calls]
        if len(self._workers) < self._processes and all(worker.unanswered for worker in self._workers):
            process = subprocess.Popen(
                python_command(worker_process.__name__, str(self._niceness)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL if self._quiet else None,
                env=os.environ | self._environment,
                process_group=0,  # Ctrl-C reaches only the parent, which closes the pool.
            )
            self._workers.append(_Worker(process, self._lock, self._idle_seconds, self._stopped))
        return min(self._workers, key=lambda worker: len(worker.unanswered))


class _Worker:
    """One process. One thread writes to it and another reads, so its next call is ready as soon as it replies."""

    def __init__(
        self, process: "subprocess.Popen[bytes]", lock: threading.Lock, idle_seconds: float | None, stopped: str
    ) -> None:
        self.process = process
        self.takes_calls = True
        self.unanswered: deque[_Call[Any]] = deque()
        self._lock = lock  # It guards `takes_calls` and `unanswered`.
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._write, args=(idle_seconds,), name="worker requests", daemon=True).start()
        threading.Thread(target=self._read, args=(stopped,), name="worker replies", daemon=True).start()

    def give(self, request: bytes, future: _Call[Any]) -> None:
        self.unanswered.append(future)
        self._requests.put(request)

    def _write(self, idle_seconds: float | None) -> None:
        assert self.process.stdin is not None
        with suppress(OSError), self.process.stdin as pipe:  # The process ends when this is closed.
            while self.takes_calls:
                try:
                    pipe.write(self._requests.get(timeout=idle_seconds))
                    pipe.flush()
                except Empty:
                    with self._lock:
                        self.takes_calls &= bool(self.unanswered)

    def _read(self, stopped: str) -> None:
        assert self.process.stdout is not None
        with suppress(Exception), self.process.stdout as pipe:  # A reply that is cut short may raise anything.
            while True:
                kind, value = pickle.load(pipe)  # Both ends of the pipe are this program.
                if kind == "news" and (listener := self.unanswered[0].listener):
                    listener(value)
                    continue
                with self._lock:
                    future = self.unanswered.popleft()
                _settle(future, kind, value)
                self._requests.put(b"")  # Its idle time starts now.
        with self._lock:
            self.takes_calls = False
        self._requests.put(b"")  # The writing thread wakes, and ends.
        for future in self.unanswered:
            _settle(future, "refusal", WorkerStoppedError(stopped))
        self.process.wait()


def _settle(future: Future[Any], kind: str, value: Any) -> None:
    if not future.set_running_or_notify_cancel():
        return
    if kind == "result":
        future.set_result(value)
    else:
        future.set_exception(WorkerError(value) if kind == "failure" else value)
