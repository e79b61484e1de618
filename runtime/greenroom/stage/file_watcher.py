"""Noticing that a scene's files were saved."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

_LOOK_EVERY = 0.1
_Stamp = tuple[int, int, int] | None


def stamps(paths: Iterable[Path]) -> dict[Path, _Stamp]:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def watch(known: dict[Path, _Stamp], reload: Callable[[], list[Path]], stop: threading.Event) -> None:
    """Call `reload`, which gives the files to watch next, after each save until `stop` is set.

    A scene has a handful of files, so they are polled. Unlike change notifications, that also works on network drives,
    through links, and for a file whose folder does not exist yet.
    """
    seen = known
    while not stop.wait(_LOOK_EVERY):
        before, seen = seen, stamps(known)
        # An editor may empty a file before it writes it, so a change counts once it has held still.
        if seen != known and seen == before:
            known = seen = {path: seen[path] if path in seen else _stamp(path) for path in reload()}
