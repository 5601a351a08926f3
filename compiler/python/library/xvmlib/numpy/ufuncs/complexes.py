"""The parts of complex arrays."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.elementwise import elementwise, ufunc

from xvmlib import math
from xvmlib.machine import lazy
from xvmlib.numpy.ufuncs.loops import numeric

__all__ = [
    "angle",
    "conj",
    "conjugate",
    "imag",
    "iscomplex",
    "iscomplexobj",
    "isreal",
    "isrealobj",
    "real",
    "real_if_close",
]

conjugate = ufunc("conjugate", 1, lambda x: x.conjugate() if x.dtype.kind == "c" else x, numeric)
conj = conjugate


def _with_parts(val: Any) -> Any:
    return val if np.isscalar(val) else np.asarray(val)


def real(val: Any) -> Any:
    return _with_parts(val).real


def real_if_close(a: Any, tol: Any = 100) -> Any:
    a = np.asarray(a)
    if a.dtype.kind != "c":
        return a
    limit = np.finfo(a.dtype).eps * tol if tol > 1 else tol
    return a.real if np.all(abs(a.imag) < limit) else a


def imag(val: Any) -> Any:
    return _with_parts(val).imag


@lazy
def angle(z: Any, deg: Any = False) -> Any:
    def kernel(z: Any) -> Any:
        radians = np.arctan2(z.imag if z.dtype.kind == "c" else 0, z.real)
        return radians * (180.0 / math.pi) if deg else radians

    return elementwise(kernel, operand(z))


@lazy
def iscomplex(x: Any) -> Any:
    return elementwise(lambda z: z.imag != 0, operand(x))


def isreal(x: Any) -> Any:
    return imag(x) == 0


@lazy
def iscomplexobj(x: Any) -> bool:
    return operand(x).dtype.kind == "c"


@lazy
def isrealobj(x: Any) -> bool:
    return not iscomplexobj(x)
