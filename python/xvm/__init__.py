"""Compiles numerical Python for a machine with checkpoints, a sandbox and a cluster.

    @xvm.jit
    def simulate(grid, steps): ...

    with xvm.options(checkpoint="run1"):
        simulate(grid, 10**9)

A compiled function gives CPython's result, raises, or is refused with a `CompileError`.
"""

import os

from xvm import _native
from xvm._errors import CompileError, Error
from xvm._function import Function, jit
from xvm._jobs import Job, attach
from xvm._options import options
from xvm._plain import Matrix, Vector, checkpoint, fork, migrate, output, prange, progress, put, take
from xvm._programs import Program, load
from xvm._rows import Rows

__version__ = _native.VERSION
__all__ = [
    "CompileError", "Error", "Function", "Job", "Matrix", "Program", "Rows", "Vector", "attach", "checkpoint", "fork", "jit",
    "load", "migrate", "options", "output", "prange", "progress", "put", "take",
]  # fmt: skip

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
