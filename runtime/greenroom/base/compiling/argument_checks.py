"""Checking a kernel's arguments against its annotations, since its machine code would misread any other array.

numba's own check takes five times as long as a cast's kernels do. Most of that goes on named tuples that are passed
again and again, so this one remembers the small ones that it has seen.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from greenroom.base.arrays import Layout

Check = Callable[[Any], int]  # It gives the bytes in the arrays that it checked, or raises TypeError.

_MOST_REMEMBERED, _LARGEST_REMEMBERED = 64, 1_000_000  # tuples, and bytes in one
_checked: dict[int, tuple[object, Check]] = {}  # By id, which holding the tuple keeps from being used again.
_NONE = None, None


def checking(function: Callable[..., Any], machine_code: Callable[..., Any]) -> Callable[..., Any]:
    """`machine_code`, behind the checks that `function`'s annotations ask for."""
    hints = [hint for name, hint in get_type_hints(function, include_extras=True).items() if name != "return"]
    checks = _checks_for(tuple(hints))

    def run(*arguments: Any) -> Any:
        for place, check in checks:
            if _checked.get(id(arguments[place]), _NONE)[1] is not check:
                check(arguments[place])
        return machine_code(*arguments)

    return run


def _checks_for(hints: tuple[Any, ...]) -> list[tuple[int, Check]]:
    """Machine code converts or refuses a plain number by itself."""
    return [(place, _check_for(hint)) for place, hint in enumerate(hints) if hint not in (int, float, bool)]


@cache
def _check_for(hint: Any) -> Check:
    if get_origin(hint) is tuple:
        return _tuple_check(tuple, get_args(hint))
    if isinstance(hint, type):
        return _tuple_check(hint, tuple(get_type_hints(hint, include_extras=True).values()))
    layout = next(each for each in get_args(hint) if isinstance(each, Layout))
    dtype, axes = np.dtype(layout.dtype), layout.axes

    def check(array: Any) -> int:
        if type(array) is not np.ndarray or array.dtype != dtype or array.ndim != axes or not array.flags.carray:
            raise TypeError(f"a kernel needs a writable array of {dtype} with {axes} axes, in C order")
        return array.nbytes

    return check


def _tuple_check(kind: Any, hints: tuple[Any, ...]) -> Check:
    checks = _checks_for(hints)

    def check(value: Any) -> int:
        if type(value) is not kind:
            raise TypeError(f"a kernel needs a {kind.__name__}, not a {type(value).__name__}")
        size = 0
        for place, inner in checks:
            size += inner(value[place])
        if checks and size <= _LARGEST_REMEMBERED:
            if len(_checked) >= _MOST_REMEMBERED:
                _checked.clear()
            _checked[id(value)] = value, check
        return size

    return check
