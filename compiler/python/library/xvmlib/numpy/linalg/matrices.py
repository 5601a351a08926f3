"""Stacks of matrices, and the types that they are worked on and returned in."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.assigning import write
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.shapes import size_of

from xvmlib.machine import wrong_type
from xvmlib.numpy.lines import shaped
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["LinAlgError"]


class LinAlgError(ValueError):
    pass


def working_type(dtype: Any) -> Any:
    return result_type(dtype, np.float64)


def real_type(dtype: Any) -> Any:
    return cast(0, float_or_double(dtype)).real.dtype


def epsilon(dtype: Any) -> Any:
    return np.float32(2.0**-23) if real_type(dtype) == np.float32 else np.float64(2.0**-52)


def squared_magnitude(x: Any) -> Any:
    return x.real * x.real + x.imag * x.imag if x.dtype.kind == "c" else x * x


def binary_scale(size: Any) -> Any:
    """A power of two near a size. Dividing by it keeps squares in range, and rounds nothing."""
    return np.float64(math.ldexp(1.0, max(math.frexp(size)[1] - 1, -1022)))


def as_matrices(a: Any) -> Any:
    a = asarray(a)
    if a.ndim < 2:
        wrong_type("the array must be at least two-dimensional")
    return a


def as_squares(a: Any) -> Any:
    a = as_matrices(a)
    if a.shape[-2] != a.shape[-1]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    return a


def stacked(a: Any, dtype: Any) -> Any:
    """A copy to work on, in double precision, with one axis that counts the matrices."""
    work = new_array(a.shape, working_type(dtype), False)
    # `COPY` would share the cells, and each page would then be copied apart when it is first written.
    write(work, a)
    return work.reshape((size_of(a.shape[:-2]),) + a.shape[-2:])


def unstacked(results: Any, a: Any, dtype: Any) -> Any:
    """The results for each matrix of `a`, with its leading axes."""
    return shaped(asarray(results, dtype), a.shape[:-2] + results.shape[1:])


def identities(count: int, rows: int, columns: int, dtype: Any) -> Any:
    result = np.zeros((count, rows, columns), dtype)
    for s in range(count):
        for i in range(min(rows, columns)):
            result[s, i, i] = 1
    return result
