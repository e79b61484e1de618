"""Marking the functions that are compiled. Nothing here imports numba until a kernel is first called.

Compiled code allocates nothing, so callers pass in the arrays to fill. It checks no index and raises no arithmetic
error. Constants of a module are fixed into it.
"""

from collections.abc import Callable
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

COMPILED: set[Callable[..., Any]] = set()
# A user waits only for the groups of kernels that their scenes need. Every scene needs the first.
CAST, CROWDS, IMPORTS = "motion", "crowds", "avatars and imported motion"
KERNELS: dict[str, "Kernel[..., Any]"] = {}  # Those whose modules have been imported.


def compiled(function: F) -> F:
    """Lets kernels call a function. Called from Python, it stays plain Python."""
    COMPILED.add(function)
    return function


class Kernel(Generic[P, R]):
    """A compiled function that Python calls. It releases the GIL, and refuses arguments unlike its annotations.

    An annotation is `int`, `float`, `bool`, an array with a `Layout`, or a tuple or named tuple of those.
    Arguments are given by position.
    """

    def __init__(self, function: Callable[P, R], group: str) -> None:
        update_wrapper(self, function)
        self.function, self.group = function, group
        self.name = f"{function.__module__}:{function.__name__}"
        self.run: Callable[P, R] = self._load_and_run
        KERNELS[self.name] = self

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> R:
        return self.run(*arguments, **named)

    def load(self) -> None:
        if self.run == self._load_and_run:
            from greenroom.base.compiling import kernel_cache

            self.run = kernel_cache.load(self)

    def _load_and_run(self, *arguments: P.args, **named: P.kwargs) -> R:
        self.load()
        return self.run(*arguments, **named)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function, CAST)


def kernel_for(group: str) -> Callable[[Callable[P, R]], Kernel[P, R]]:
    return lambda function: Kernel(function, group)
