"""Tells which of Python's objects xvm's library has, and which are closed to the compiler."""

import functools
import sys
import sysconfig
from importlib.machinery import EXTENSION_SUFFIXES
from types import ModuleType
from typing import Any

MODULES = (
    "builtins", "math", "cmath", "numpy", "numpy.linalg", "numpy.fft", "numpy.random", "numpy.testing", "numpy.typing", "xvm",
    "numba", "random", "heapq", "bisect", "collections", "copy", "dataclasses", "functools", "itertools", "operator",
    "statistics", "typing",
)  # fmt: skip


@functools.cache
def _folder(name: str) -> str:
    return sysconfig.get_path(name)


def _is_standard(name: str) -> bool:
    """A file of the user's may have the name of a standard module."""
    file = getattr(sys.modules.get(name), "__file__", None)
    return name.partition(".")[0] in sys.stdlib_module_names and (file is None or file.startswith(_folder("stdlib")))


def has_module(name: str) -> bool:
    return name in MODULES and (name.partition(".")[0] in ("numpy", "numba", "xvm") or _is_standard(name))


def name_of(value: Any) -> tuple[str, str | None] | None:
    """The library's module, and the name in it of what is no module."""
    if isinstance(value, ModuleType):
        return (value.__name__, None) if has_module(value.__name__) else None
    for module in MODULES:
        members = vars(sys.modules[module]) if module in sys.modules else {}
        names = [name for name, member in list(members.items()) if member is value and not name.startswith("_")]
        if names and has_module(module):
            own = getattr(value, "__name__", None)
            return module, own if own in names else names[0]
    return None


@functools.cache
def is_closed(module: str) -> bool:
    """Whether it is a part of Python, or of an installed package with machine code, such as SciPy."""
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    if _is_standard(package) or package in ("numpy", "numba", "xvm"):
        return True
    return ("site-packages" in file or "dist-packages" in file) and any(
        name.startswith(package) and str(getattr(it, "__file__", "")).endswith(tuple(EXTENSION_SUFFIXES))
        for name, it in list(sys.modules.items())
    )
