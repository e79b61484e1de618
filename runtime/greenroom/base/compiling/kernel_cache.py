"""Keeping kernels' machine code in the cache folder. A group is compiled whole, before a stage that needs it runs."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, as_completed
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from greenroom.base import paths
from greenroom.base.compiling import machine_code, quick_compiler, sources
from greenroom.base.compiling.kernels import CAST, KERNELS, Kernel
from greenroom.base.compiling.threads import core_count
from greenroom.base.disk_cache import DAMAGE, DiskCache
from greenroom.base.worker_pool import WorkerPool, WorkerStoppedError

_CACHE = DiskCache("kernels", ".zip", 400, None)  # A zip file has a checksum, and damaged machine code would crash.
_PACKAGE = Path(__file__).parents[2]
_MOST_PROCESSES = 4  # Each takes about 300 MB.
_DONE_ELSEWHERE = 3  # How much more a function counts against a kernel, if only another worker has compiled it.
_lock = threading.RLock()
_unsaved: dict[str, bytes] = {}  # by kernel, for a cache that would not take them


def load(kernel: Kernel[..., Any]) -> Any:
    with _lock:
        if not _stored(kernel):
            compile_missing(CAST, kernel.group)
        return machine_code.link(kernel.function, _stored(kernel) or machine_code.build(kernel.function))


def load_groups(*groups: str) -> None:
    """For a server, before it takes requests."""
    compile_missing(*groups)
    for kernel in every_kernel():
        if kernel.group in groups:
            kernel.load()


@cache
def prepare(group: str) -> None:
    """For a scene that may first call the group's kernels in the middle of playing."""
    if not all(_stored(kernel) for kernel in list(KERNELS.values()) if kernel.group == group):
        compile_missing(CAST, group)


def every_kernel() -> list[Kernel[..., Any]]:
    for path in sorted(_PACKAGE.rglob("*.py")):
        if b"\n@kernel" in path.read_bytes():
            import_module(".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts))
    return [kernel for name, kernel in KERNELS.items() if name.startswith("greenroom.")]


def compile_missing(*groups: str) -> None:
    with _lock, _one_process_at_a_time():
        missing = [kernel for kernel in every_kernel() if kernel.group in groups and not _stored(kernel)]
        for done, (kernel, code) in enumerate(_built(missing), 1):
            if not _CACHE.keep(_path(kernel), partial(_write, code)):
                _unsaved[kernel.name] = code
            _show_progress(done, len(missing))
        if missing and _unsaved:
            _tell(f"{paths.cache_folder()} cannot be written, so every run compiles. Set GREENROOM_CACHE to another.")


def _built(kernels: list[Kernel[..., Any]]) -> Iterator[tuple[Kernel[..., Any], bytes]]:
    """Other processes do it, to use every core and to take the compiler's memory away with them."""
    if not kernels:
        return
    what = ", and for ".join(dict.fromkeys(kernel.group for kernel in kernels))
    _tell(f"Greenroom is compiling its code for {what}. This takes up to half a minute, and is needed only once.")
    waiting = {kernel: set(sources.functions_in(kernel.function)) for kernel in kernels}
    with ExitStack() as pools:
        workers = {pools.enter_context(WorkerPool()): set[Any]() for _ in range(min(core_count(), _MOST_PROCESSES))}
        building: dict[Future[bytes], tuple[Kernel[..., Any], WorkerPool]] = {}
        while waiting or building:
            for worker in [each for each in workers if each not in dict(building.values()).values()][: len(waiting)]:
                kernel = _best_for(workers[worker], set().union(*workers.values()), waiting)
                workers[worker] |= waiting.pop(kernel)
                building[worker.submit(_build_in_worker, kernel.name)] = kernel, worker
            future = next(as_completed(building))
            kernel = building.pop(future)[0]
            try:
                yield kernel, future.result()
            except WorkerStoppedError:  # A program that embeds Python may be unable to start it again.
                yield kernel, machine_code.build(kernel.function)


def _best_for(own: set[Any], anyones: set[Any], waiting: dict[Kernel[..., Any], set[Any]]) -> Kernel[..., Any]:
    """A worker compiles each function once, so it leaves a kernel to whichever has most of it. The largest go first."""
    return max(waiting, key=lambda each: _size(waiting[each]) - _DONE_ELSEWHERE * _size(waiting[each] & anyones - own))


def _build_in_worker(name: str) -> bytes:
    quick_compiler.turn_on()
    import_module(name.partition(":")[0])
    return machine_code.build(KERNELS[name].function)


def _size(functions: set[Any]) -> int:
    return sum(len(each.__code__.co_code) for each in functions)


@contextmanager
def _one_process_at_a_time() -> Iterator[None]:
    """Those that start together wait for the first, and then find its work done."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        with suppress(OSError):
            lock = FileLock(paths.cache_folder() / _CACHE.folder / "compiling.lock")
            try:
                held.enter_context(lock.acquire(blocking=False))
            except Timeout:
                _tell("Greenroom is waiting for another process to compile its code.")
                held.enter_context(lock.acquire())
        yield


def _stored(kernel: Kernel[..., Any]) -> bytes | None:
    with suppress(*DAMAGE), ZipFile(_path(kernel)) as archive:
        return archive.read("code")
    return _unsaved.get(kernel.name)


def _write(code: bytes, path: Path) -> None:
    with ZipFile(path, "w") as archive:
        archive.writestr("code", code)


def _path(kernel: Kernel[..., Any]) -> Path:
    return _CACHE.path(_recipe(kernel.function))


@cache
def _recipe(function: Callable[..., Any]) -> str:
    return machine_code.recipe(function)


def _show_progress(done: int, total: int) -> None:
    if sys.stderr and sys.stderr.isatty():
        _tell(f"\rCompiled {done} of {total} parts", "\n" if done == total else "")
    elif 4 * done // total > 4 * (done - 1) // total:  # A log gets a line for each quarter.
        _tell(f"Compiled {done} of {total} parts")


def _tell(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
