"""From a kernel to bytes of machine code, and back. Only this module and `quick_compiler` import numba.

numba's own disk cache notices a change only in a kernel's own file, trusts damaged files, and needs a setting for the
whole process. Reading it also prepares the compiler, which takes 0.4 s and 45 MB. So we store its results ourselves.
"""

import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba.core import serialize, types
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.extending import register_jitable

from greenroom.base.arrays import Layout
from greenroom.base.compiling import sources
from greenroom.base.compiling.argument_checks import checking

# Without numba's runtime there is no counting of references, which would cost more than the arithmetic.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_linked: list[object] = []  # Machine code is freed with its result.
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


def recipe(function: Callable[..., Any]) -> str:
    """Everything that its machine code depends on."""
    signature = _signature(function)
    return repr((_compiler(), signature, [_fields(each) for each in signature], sources.description(function)))


def build(function: Callable[..., Any]) -> bytes:
    for called in sources.functions_in(function)[1:]:
        _register(called)
    dispatcher, signature = numba.njit(function, nogil=True, **_OPTIONS), _signature(function)
    dispatcher.compile(signature)
    return bytes(serialize.dumps(dispatcher.overloads[signature]._reduce()))


def link(function: Callable[..., Any], code: bytes) -> Any:
    """A function that runs what `build` made."""
    result = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))
    _linked.append(result)
    return checking(function, result.entry_point)


@cache
def _compiler() -> object:
    processor = cpu_target.target_context.codegen().magic_tuple()
    return sys.version, numba.__version__, np.__version__, processor, Path(__file__).read_text("utf-8")


@cache
def _register(function: Callable[..., Any]) -> None:
    register_jitable(**_OPTIONS)(function)


def _signature(function: Callable[..., Any]) -> tuple[Any, ...]:
    hints = get_type_hints(function, include_extras=True)
    return tuple(_type_of(hint) for name, hint in hints.items() if name != "return")


def _fields(kind: Any) -> object:
    """The text of a named tuple's type leaves these out."""
    named = (kind.instance_class.__module__, kind.fields) if hasattr(kind, "instance_class") else None
    return named, [_fields(each) for each in getattr(kind, "types", ())]


def _type_of(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if get_origin(hint) is tuple:
        return types.BaseTuple.from_types([_type_of(each) for each in get_args(hint)])
    if isinstance(hint, type) and issubclass(hint, tuple):
        fields = get_type_hints(hint, include_extras=True).values()
        return types.BaseTuple.from_types([_type_of(each) for each in fields], hint)
    for layout in get_args(hint):
        if isinstance(layout, Layout):
            return types.Array(numba.from_dtype(np.dtype(layout.dtype)), layout.axes, "C")
    raise TypeError(f"a kernel cannot take {hint}; see base.arrays for the arrays that it can")
