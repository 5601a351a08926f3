"""Norms of vectors and matrices."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import elementwise

from xvmlib.machine import force, is_constant, is_unrolled, lazy, refuse, unrolled, wrong_type
from xvmlib.numpy.linalg.matrices import LinAlgError, as_matrices, squared_magnitude
from xvmlib.numpy.linalg.singular import svdvals
from xvmlib.numpy.shaping.arguments import checked_axis
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["cond", "norm"]


@lazy
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    if not is_constant(keepdims):
        refuse("`keepdims` must be known when compiling", "pass True or False")
    given = operand(x)
    dtype = float_or_double(given.dtype)
    x = given if given.dtype == dtype else elementwise(lambda item: cast(item, dtype), given)
    if ord is None and axis is None:
        return _euclidean(x, None, keepdims)
    axes: Any = unrolled(x.ndim) if axis is None else axis if is_unrolled(axis) else (axis,)
    if len(axes) == 1:
        return _vector_norm(x, ord, checked_axis(axes[0], x.ndim), keepdims)
    if len(axes) != 2:
        wrong_type("Improper number of dimensions to norm.")
    rows, columns = checked_axis(axes[0], x.ndim), checked_axis(axes[1], x.ndim)
    if rows == columns:
        raise ValueError("Duplicate axes given.")
    result = _matrix_norm(np.moveaxis(x, (rows, columns), (-2, -1)), ord)
    if keepdims:
        shape = tuple(1 if k in (rows, columns) else x.shape[k] for k in unrolled(x.ndim))
        return np.reshape(result, shape)
    return result


@lazy
def _euclidean(x: Any, axis: Any, keepdims: bool) -> Any:
    if x.ndim == 0:
        return np.sqrt(squared_magnitude(x))
    return np.sqrt(np.sum(elementwise(squared_magnitude, x), axis=axis, keepdims=keepdims))


@lazy
def _vector_norm(x: Any, ord: Any, axis: int, keepdims: bool) -> Any:
    if isinstance(ord, str):
        wrong_type("Invalid norm order for vectors")
    if ord is None or ord == 2:
        return force(_euclidean(x, axis, keepdims))
    sizes = np.abs(x)
    if ord == math.inf:
        return np.max(sizes, axis=axis, keepdims=keepdims, initial=0)
    if ord == -math.inf:
        return np.min(sizes, axis=axis, keepdims=keepdims)
    if ord == 0:
        return np.sum(sizes != 0, axis=axis, dtype=sizes.dtype, keepdims=keepdims)
    if ord == 1:
        return np.sum(sizes, axis=axis, keepdims=keepdims)
    return force(np.sum(sizes ** float(ord), axis=axis, keepdims=keepdims) ** (1 / float(ord)))


def _matrix_norm(x: Any, ord: Any) -> Any:
    if ord is None or (isinstance(ord, str) and ord in ("fro", "f")):
        return _euclidean(x, (-2, -1), False)
    if isinstance(ord, str):
        if ord != "nuc":
            wrong_type("Invalid norm order for matrices.")
        return np.sum(svdvals(x), axis=-1)
    if abs(ord) == 2:
        sizes = svdvals(x)
    elif abs(ord) == 1:
        sizes = np.sum(np.abs(x), axis=-2)
    elif abs(ord) == math.inf:
        sizes = np.sum(np.abs(x), axis=-1)
    else:
        raise ValueError("Invalid norm order for matrices.")
    return np.max(sizes, axis=-1, initial=0) if ord > 0 else np.min(sizes, axis=-1)


def cond(x: Any, p: Any = None) -> Any:
    a = as_matrices(x)
    if a.shape[-2] == 0 or a.shape[-1] == 0:
        raise LinAlgError("cond is not defined on empty arrays")
    if p is not None and (isinstance(p, str) or p != 2):
        return norm(a, p, (-2, -1)) * norm(np.linalg.inv(a), p, (-2, -1))
    values = svdvals(a)
    largest, least = np.max(values, axis=-1), np.min(values, axis=-1)
    return np.where(largest == 0, math.inf, largest) / least
