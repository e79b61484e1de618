"""Starting another process of this program, which ends when this one does."""

import os
import sys
from importlib import import_module
from typing import Any


def python_command(module: str, *arguments: str) -> list[str]:
    """Multiprocessing would run the user's main script again.

    -P keeps their folder off the path, where a random.py of theirs would be imported.
    """
    return [sys.executable, "-P", "-m", "greenroom.base.child_process", str(os.getpid()), module, *arguments]


def call_by_name(module: str, function: str, *arguments: object) -> Any:
    """Give it to a `WorkerPool` for a function whose module only the worker may import."""
    return getattr(import_module(module), function)(*arguments)


def limit_memory(size: int) -> None:
    """For a worker that calls a native decoder, which believes the sizes that its data claims."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or hard > size:
            resource.setrlimit(resource.RLIMIT_DATA, (size, hard))
