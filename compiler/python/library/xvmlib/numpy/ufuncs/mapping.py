"""A program's own functions and polynomials, applied to each element."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.shapes import broadcast_shapes, indexes

from xvmlib.machine import refuse, wrapping

__all__ = ["polyval", "vectorize"]


def polyval(p: Any, x: Any) -> Any:
    p, x = np.asarray(p), np.asarray(x)
    if p.ndim != 1:
        refuse("np.polyval takes only a vector of coefficients", "call it once for each column")
    dtype = np.result_type(p.dtype, x.dtype)
    if x.ndim == 0:
        y = cast(0, dtype)
        with wrapping():
            for k in range(len(p)):
                y = y * x + p.at((k,))
        return y
    y = new_array(x.shape, dtype)
    for k in range(len(p)):
        y[...] = y * x + p.at((k,))
    return y


def vectorize(pyfunc: Any, otypes: Any = None) -> Any:
    if otypes is not None and len(otypes) != 1:
        refuse("np.vectorize takes only one output type", "write one function for each output")

    def vectorized(*arguments: Any) -> Any:
        arrays = tuple(np.asarray(argument) for argument in arguments)
        if otypes is not None:
            return _mapped(pyfunc, arrays, cast(0, np.dtype(otypes[0])))
        for a in arrays:
            if a.size == 0:
                raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
        # NumPy takes the type from one more call, on the first elements.
        return _mapped(pyfunc, arrays, pyfunc(*tuple(_at(a, (0,) * a.ndim) for a in arrays)))

    return vectorized


def _at(a: Any, index: tuple[int, ...]) -> Any:
    return a if a.ndim == 0 else a.at(index)


def _mapped(function: Any, arrays: tuple[Any, ...], sample: Any) -> Any:
    if not np.isscalar(sample):
        refuse("a vectorized function must return one number", "write one function for each output")
    dtype = np.asarray(sample).dtype
    shape = broadcast_shapes(*tuple(a.shape for a in arrays))
    if len(shape) == 0:
        return dtype.type(function(*tuple(a.item() for a in arrays)))
    arrays = tuple(a if a.ndim == 0 else stretched(a, shape) for a in arrays)
    result = new_array(shape, dtype)
    for index in indexes(shape):
        result[index] = function(*tuple(_at(a, index).item() for a in arrays))
    return result
