"""Where jobs run: in local processes, or on a Dask cluster. Either carries on when a worker dies."""

import logging
import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from uuid import uuid4

from greenroom.base.command_lines import install_line, module_line
from greenroom.base.errors import GreenroomError
from greenroom.lab.sweeps.jobs import Job
from greenroom.lab.sweeps.running import Outcome, perform

Finished = Generator[tuple[Job, Outcome | str], None, None]  # or why it failed

_ATTEMPTS = 3
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2  # On Windows, Ctrl-C cannot end a wait that has no timeout.
_KILLED = "its worker died each time; it may need more memory"


def run_locally(jobs: Iterable[Job], processes: int) -> Finished:
    waiting, deaths = deque(jobs), Counter[str]()
    while waiting:
        running: dict[Future[Outcome | str], Job] = {}
        spawning = multiprocessing.get_context("spawn")  # The same on every system.
        # A death ends every run of the pool, so a last attempt is made alone, and takes no other run with it.
        at_once = 1 if any(deaths[job.name] == _ATTEMPTS - 1 for job in waiting) else min(processes, len(waiting))
        pool = ProcessPoolExecutor(at_once, spawning, _end_with_parent)
        try:
            while waiting or running:
                while waiting and len(running) < at_once:
                    running[pool.submit(_attempt_here, waiting[0])] = waiting[0]
                    waiting.popleft()
                for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    yield running[future], future.result()
                    del running[future]
        except BrokenExecutor:
            for job in running.values():
                deaths[job.name] += 1
                if deaths[job.name] < _ATTEMPTS:
                    waiting.append(job)
                else:
                    yield job, _KILLED
        finally:
            pool.shutdown(wait=not running, cancel_futures=True)
            for child in multiprocessing.active_children():
                child.terminate()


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


def _attempt_here(job: Job) -> Outcome | str:
    """Told to end, a local worker first unwinds, so that its renderer and its folder go too."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _attempt(job)
    except KeyboardInterrupt:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, usual)


def _end_with_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports Ctrl-C once, and ends its workers.

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
