"""A program's own functions, applied to each element, piece or line of an array."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import elementwise, stretched
from xvmlib.numpy.lines import axis_last, line_at
from xvmlib.numpy.shaping.arguments import as_array, checked_axis
from xvmlib.numpy.shapes import broadcast_shapes, indexes

from xvmlib.machine import is_unrolled, refuse, unrolled

__all__ = ["apply_along_axis", "piecewise", "vectorize"]


def vectorize(pyfunc: Any, otypes: Any = None) -> Any:
    if otypes is not None and len(otypes) != 1:
        refuse("np.vectorize takes only one output type", "write one function for each output")

    def vectorized(*arguments: Any) -> Any:
        arrays = tuple(asarray(argument) for argument in arguments)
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
    if np.ndim(sample) != 0:
        refuse("a vectorized function must return one number", "write one function for each output")
    dtype = asarray(sample).dtype
    shape = broadcast_shapes(*tuple(a.shape for a in arrays))
    if len(shape) == 0:
        return np.array(function(*tuple(a.item() for a in arrays)), dtype)
    result = np.zeros_like(elementwise(lambda *items: 0, *arrays), dtype)
    arrays = tuple(a if a.ndim == 0 else stretched(a, shape) for a in arrays)
    for index in indexes(shape):
        result[index] = function(*tuple(_at(a, index).item() for a in arrays))
    return result


def piecewise(x: Any, condlist: Any, funclist: Any, *args: Any) -> Any:
    if not (is_unrolled(condlist) and is_unrolled(funclist)) or np.ndim(x) == 0:
        refuse("`piecewise` takes an array, and lists that are written out in the call", "use np.where")
    points = asarray(x)
    masks = tuple(asarray(condition, bool) for condition in condlist)
    if len(funclist) == len(masks) + 1:
        masks += (~np.any(masks, axis=0),)
    if len(funclist) != len(masks):
        raise ValueError("`piecewise` needs one function for each condition, and may have one more")
    result = np.zeros_like(points)
    for mask, piece in zip(masks, funclist):
        if mask.ndim != points.ndim:
            refuse("each condition of `piecewise` must have the array's axes", "use np.where")
        if not callable(piece):
            result[mask] = piece
        elif mask.any():
            result[mask] = piece(points[mask], *args)
    return result


def apply_along_axis(func1d: Any, axis: Any, arr: Any, *args: Any) -> Any:
    source = as_array(arr)
    lines = axis_last(source, axis)
    others = lines.shape[:-1]
    if 0 in others:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    # The first result decides the type and the shape.
    first = np.asarray(func1d(line_at(lines, (0,) * len(others)), *args))
    result = new_array(others + first.shape, first.dtype)
    for k, index in enumerate(indexes(others)):
        if k == 0:
            result[index] = first
        else:
            result[index] = func1d(line_at(lines, index), *args)
    if first.ndim == 0:
        return result
    start = checked_axis(axis, source.ndim)
    own = unrolled(result.ndim)[len(others) :]
    return np.moveaxis(result, own, tuple(start + k for k in unrolled(first.ndim)))
