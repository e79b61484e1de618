"""What goes into a kernel's machine code, so that it is compiled again exactly when any of that changes."""

from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from greenroom.base.compiling.kernels import COMPILED


def functions_in(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The function, and the compiled functions that it calls, directly or not."""
    found = [function]
    for each in found:
        for _, value in _globals_of(each):
            if isinstance(value, FunctionType) and value in COMPILED and value not in found:
                found.append(value)
    return found


def description(function: Callable[..., Any]) -> str:
    """The instructions and constants of all those functions. Comments and the files' places are no part of it."""
    parts = []
    for each in functions_in(function):
        code = each.__code__
        literals = [value for value in code.co_consts if value is not each.__doc__]
        constants = [(name, _constant(value)) for name, value in _globals_of(each)]
        parts.append((_constant(each), code.co_code, code.co_names, literals, each.__defaults__, constants))
    return repr(parts)


def _globals_of(function: Callable[..., Any]) -> Iterator[tuple[str, object]]:
    """With those that it reaches through our modules, as in `legs.STRAIGHTEST`."""
    names, spaces = function.__code__.co_names, [function.__globals__]
    for space in spaces:
        for name in names:
            if name in space:
                yield name, (value := space[name])
                is_ours = isinstance(value, ModuleType) and value.__name__.startswith("greenroom.")
                if is_ours and all(vars(value) is not each for each in spaces):
                    spaces.append(vars(value))


def _constant(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.tolist()
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), [_constant(each) for each in value]
    if isinstance(value, int | float | complex | str | np.generic):
        return value
    return [getattr(value, name, None) for name in ("__module__", "__name__", "_fields")]
