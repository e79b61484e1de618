"""Where jobs run: in local processes, or on a Dask cluster. Either carries on when a worker dies."""

import logging
import os
import signal
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from itertools import islice
from uuid import uuid4

from greenroom.base.command_lines import install_line, module_line
from greenroom.base.errors import GreenroomError
from greenroom.base.worker_pool import WorkerError, WorkerPool, WorkerStoppedError
from greenroom.lab.sweeps.jobs import Job
from greenroom.lab.sweeps.running import Outcome, perform

Finished = Generator[tuple[Job, Outcome | str], None, None]  # or why it failed

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2  # On Windows, Ctrl-C cannot end a wait that has no timeout.
_KILLED = "its worker died each time; it may need more memory"


def run_locally(jobs: Iterable[Job], processes: int) -> Finished:
    """A job whose worker dies is tried again after the others. Its last try is made alone, with all the memory."""
    waiting = deque(jobs)
    for at_once in (processes, processes, 1):
        running: dict[Future[Outcome | str], Job] = {}
        killed: deque[Job] = deque()
        with WorkerPool(processes=at_once, quiet=False) as pool:
            while waiting or running:
                while waiting and len(running) < at_once:
                    job = waiting.popleft()
                    running[pool.submit(_local_run, job)] = job
                for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    job = running.pop(future)
                    try:
                        yield job, future.result()
                    except WorkerStoppedError:
                        killed.append(job)
                    except WorkerError as error:
                        yield job, str(error)
        waiting = killed
    yield from ((job, _KILLED) for job in waiting)


def run_on_cluster(jobs: Iterable[Job], address: str, say: Callable[[str], None]) -> Finished:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise GreenroomError(
            f"--scheduler: needs Dask, from the extra `cluster`; run {install_line('cluster')}"
        ) from None
    for name in ("distributed.client", "distributed.batched"):  # They log tracebacks for a fault reported below.
        logging.getLogger(name).disabled = True
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise GreenroomError(f"--scheduler: no Dask scheduler answers at {address}: {error}") from None
    waiting, finishing = iter(jobs), as_completed(loop=client.loop)
    running: dict[object, Job] = {}

    def top_up() -> int:
        """Results wait in workers' memory, so only a few jobs are sent ahead."""
        threads: int = sum(client.nthreads().values())
        for job in islice(waiting, max(2 * max(threads, 1) - len(running), 0)):
            with warnings.catch_warnings(action="ignore"):  # Dask thinks that a job with an avatar is large.
                future = client.submit(_attempt, job, key=f"greenroom-{uuid4().hex}")
            running[future] = job
            finishing.add(future)
        return threads

    try:
        had_workers, threads = True, top_up()
        while running:
            if had_workers and not threads:
                start = module_line("dask", "worker", address)
                say(f"The cluster has no workers. Waiting for one; start it with: {start}")
            had_workers = threads > 0
            if not finishing.has_ready():
                time.sleep(_POLL_SECONDS)
            for future in finishing.next_batch(block=False):
                try:
                    outcome = future.result()
                except KilledWorker:
                    outcome = _KILLED
                yield running.pop(future), outcome
            threads = top_up()
    except Exception as error:  # Dask passes on whatever a scheduler or a worker raised.
        fix = "check that it is running, and that it and each worker has this Greenroom installed"
        reason = "the connection was lost" if isinstance(error, CancelledError) else repr(error)
        raise GreenroomError(f"--scheduler: the cluster at {address} failed: {reason}; {fix}") from None
    finally:
        with suppress(OSError):
            client.close()


def _attempt(job: Job) -> Outcome | str:
    try:
        return perform(job)
    except (GreenroomError, OSError) as error:
        return str(error)
    except MemoryError:
        return "it ran out of memory; try fewer runs at once"


def _local_run(job: Job) -> Outcome | str:
    """Told to end, a local worker first unwinds, so that its renderer and its folder go too."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _attempt(job)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, usual)
