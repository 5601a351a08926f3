"""The parts of complex arrays."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.elementwise import elementwise, ufunc

from xvmlib import math
from xvmlib.machine import lazy
from xvmlib.numpy.ufuncs.loops import numeric, weak_operand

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
]

conjugate = ufunc("conjugate", 1, lambda x: x.conjugate() if x.dtype.kind == "c" else x, numeric)
conj = conjugate


def real(val: Any) -> Any:
    return weak_operand(val).real


def imag(val: Any) -> Any:
    return weak_operand(val).imag


@lazy
def angle(z: Any, deg: Any = False) -> Any:
    def kernel(z: Any) -> Any:
        radians = np.arctan2(z.imag if z.dtype.kind == "c" else 0, z.real)
        return radians * (180.0 / math.pi) if deg else radians

    return elementwise(kernel, operand(z))


@lazy
def iscomplex(x: Any) -> Any:
    return elementwise(lambda z: z.imag != 0, operand(x))


@lazy
def isreal(x: Any) -> Any:
    return elementwise(lambda z: z.imag == 0, weak_operand(x))


@lazy
def iscomplexobj(x: Any) -> bool:
    return operand(x).dtype.kind == "c"


@lazy
def isrealobj(x: Any) -> bool:
    return not iscomplexobj(x)
