"""Compiles numerical Python for a machine with checkpoints, a sandbox and a cluster.

    @xvm.jit
    def simulate(grid, steps): ...

    with xvm.options(checkpoint="run1"):
        simulate(grid, 10**9)

A compiled function gives CPython's result, raises, or is refused with a `CompileError`.
"""

import importlib
import os
from typing import TYPE_CHECKING

from xvm import _native
from xvm._errors import CompileError, Error
from xvm._function import Function, jit
from xvm._options import options
from xvm._plain import Matrix, Vector, checkpoint, fork, migrate, output, prange, progress, put, take

if TYPE_CHECKING:
    from xvm._jobs import Job, attach
    from xvm._programs import Program, load
    from xvm._rows import Rows
else:
    # These need `concurrent.futures`, which takes longer to import than all the rest.
    _LATE = {"Job": "_jobs", "attach": "_jobs", "Program": "_programs", "load": "_programs", "Rows": "_rows"}

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'xvm' has no attribute '{name}'")
        return getattr(importlib.import_module(f"xvm.{_LATE[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


__version__ = _native.VERSION
__all__ = [
    "CompileError", "Error", "Function", "Job", "Matrix", "Program", "Rows", "Vector", "attach", "checkpoint", "fork", "jit",
    "load", "migrate", "options", "output", "prange", "progress", "put", "take",
]  # fmt: skip

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
