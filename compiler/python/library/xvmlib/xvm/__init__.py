"""What a program can ask of xvm itself."""

from typing import Any

from xvmlib import machine
from xvmlib.xvm.forks import fork, put, take
from xvmlib.xvm.interface import ArrayType, output
from xvmlib.xvm.loops import prange

Vector = ArrayType(machine.fixed(1), None)
Matrix = ArrayType(machine.fixed(2), None)


def jit(function: Any = None, **options: Any) -> Any:
    """All is compiled in any case. Numba's signatures and options change no result here."""
    return function if callable(function) else jit


def migrate(node: Any = None, requires: Any = None, rank: Any = None) -> None:
    machine.migrate((node, requires, rank))


def checkpoint() -> None:
    machine.checkpoint()


def progress(done: Any, total: Any) -> None:
    machine.progress(done + 0, total + 0)
