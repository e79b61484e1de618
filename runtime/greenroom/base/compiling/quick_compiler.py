"""Settings that take a third off numba's time to compile. They use its private parts, so its version is pinned.

numba optimises every function that a kernel calls and makes machine code of it, and then does both again once the
function is inlined. Here only whole kernels get that far.
"""

import gc
from functools import cache
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

_PYTHON_ENTRY = "_ZN7cpython"  # How the name of a function begins, if Python calls it.


@cache
def turn_on() -> None:
    """Only for a worker process: from now on, it cannot run anything that it compiles."""
    gc.disable()
    cpu_target.target_context.refresh()  # It compiles some functions of numba's own.
    codegen = cpu_target.target_context.codegen()
    codegen._library_class = _Library
    codegen.set_env = lambda name, environment: None  # It writes into machine code. Linking a kernel does it again.


class _Library(JITCodeLibrary):
    """The code of one function, with that of the functions that it calls."""

    def _is_kernel(self) -> bool:
        return any(function.name.startswith(_PYTHON_ENTRY) for function in self._final_module.functions)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        if self._is_kernel():
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        if self._is_kernel():
            super()._finalize_final_module()  # type: ignore[no-untyped-call]
        self._finalized = True
