"""Checking a kernel's arguments against its annotations, since its machine code would misread any other array.

numba's own check takes five times as long as a cast's kernels do. Most of that goes on named tuples that are passed
again and again, so this one remembers the small ones that it has seen.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy import ndarray

from greenroom.base.arrays import Layout

_MOST_REMEMBERED, _LARGEST_REMEMBERED = 1024, 50_000  # tuples, and bytes in one
_checked: dict[int, tuple[object, "_Form"]] = {}  # By id, which holding the tuple keeps from being used again.
_NONE = None, None


class _Form:
    """What a tuple, or a call's arguments, must hold. Machine code converts or refuses a plain number by itself."""

    def __init__(self, kind: Any, hints: Iterable[Any]) -> None:
        self._kind = kind
        self._arrays: list[tuple[int, np.dtype[Any], int]] = []  # each one's place, dtype and number of axes
        self._tuples: list[tuple[int, _Form]] = []
        for place, hint in enumerate(hints):
            if layout := next((each for each in get_args(hint) if isinstance(each, Layout)), None):
                self._arrays.append((place, np.dtype(layout.dtype), layout.axes))
            elif hint not in (int, float, bool):
                self._tuples.append((place, _form_of(hint)))

    def check(self, values: Any) -> None:
        for place, dtype, axes in self._arrays:
            array = values[place]
            is_alike = type(array) is ndarray and (array.dtype is dtype or array.dtype == dtype) and array.ndim == axes
            if not (is_alike and array.flags.carray):
                raise TypeError(f"a kernel needs a writable array of {dtype} with {axes} axes, in C order")
        for place, form in self._tuples:
            if _checked.get(id(values[place]), _NONE)[1] is not form:
                form._check_and_remember(values[place])

    def _check_and_remember(self, values: Any) -> None:
        if type(values) is not self._kind:
            raise TypeError(f"a kernel needs a {self._kind.__name__}, not a {type(values).__name__}")
        self.check(values)
        size = 0
        for place, _, _ in self._arrays:
            size += values[place].nbytes
        for place, _ in self._tuples:
            size += 0 if id(values[place]) in _checked else _LARGEST_REMEMBERED
        if size < _LARGEST_REMEMBERED:
            if len(_checked) >= _MOST_REMEMBERED:
                _checked.clear()
            _checked[id(values)] = values, self


def checking(function: Callable[..., Any], machine_code: Callable[..., Any]) -> Callable[..., Any]:
    """`machine_code`, behind the checks that `function`'s annotations ask for."""
    hints = get_type_hints(function, include_extras=True)
    check = _Form(tuple, [hint for name, hint in hints.items() if name != "return"]).check

    def run(*arguments: Any) -> Any:
        check(arguments)
        return machine_code(*arguments)

    return run


@cache
def _form_of(hint: Any) -> _Form:
    if get_origin(hint) is tuple:
        return _Form(tuple, get_args(hint))
    return _Form(hint, get_type_hints(hint, include_extras=True).values())
