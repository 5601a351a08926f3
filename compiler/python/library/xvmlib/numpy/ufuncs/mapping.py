"""A program's own functions, applied to each element."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.shapes import broadcast_shapes, indexes

from xvmlib.machine import refuse

__all__ = ["vectorize"]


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
