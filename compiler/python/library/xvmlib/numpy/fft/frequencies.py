"""The frequencies of a transform's elements, and their order."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray

from xvmlib.machine import is_unrolled, unrolled
from xvmlib.numpy.shaping.arguments import as_int

__all__ = ["fftfreq", "fftshift", "ifftshift", "rfftfreq"]


def fftfreq(n: int, d: Any = 1.0) -> Any:
    n = as_int(n)
    resolution = 1.0 / (n * d)
    cycles = np.zeros(n, np.int64)
    for k in range(n):
        cycles[k] = k if 2 * k < n else k - n
    return cycles * resolution


def rfftfreq(n: int, d: Any = 1.0) -> Any:
    return np.arange(as_int(n) // 2 + 1) * (1.0 / (n * d))


def _shifted(x: Any, axes: Any, sign: int) -> Any:
    a = asarray(x)
    for axis in unrolled(a.ndim) if axes is None else axes if is_unrolled(axes) else (axes,):
        a = np.roll(a, sign * (a.shape[axis] // 2), axis)
    return a


def fftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(x, axes, 1)


def ifftshift(x: Any, axes: Any = None) -> Any:
    return _shifted(x, axes, -1)
