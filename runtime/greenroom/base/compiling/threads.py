"""Running a kernel over many rows on every core."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Concatenate, ParamSpec

P = ParamSpec("P")

_MOST_THREADS = 8
_PIECES_PER_THREAD = 4  # Rows differ in cost, and another program may be using one of the cores.


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    kernel: Callable[Concatenate[int, int, P], None], rows: int, least: int, /, *arguments: P.args, **named: P.kwargs
) -> None:
    """Calls `kernel(first, stop, *arguments)` for ranges that cover the rows, none of fewer than `least`.

    A row must read nothing that another writes. The result then does not depend on the number of threads.
    """
    threads = min(core_count(), _MOST_THREADS) if rows >= 2 * least else 1
    if threads == 1:
        kernel(0, rows, *arguments, **named)
        return
    pieces = min(rows // least, threads * _PIECES_PER_THREAD)
    edges = [rows * piece // pieces for piece in range(pieces + 1)]
    pool = _pool(os.getpid(), threads)
    for future in [pool.submit(kernel, edges[at], edges[at + 1], *arguments, **named) for at in range(pieces)]:
        future.result()


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, and so gets a pool of its own."""
    return ThreadPoolExecutor(threads, "kernels")
