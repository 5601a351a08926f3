"""Makes arrays of one value, and matrices of zeros and ones."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array, view
from xvmlib.numpy.converting import asarray, operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.layouts import new_like
from xvmlib.numpy.shapes import as_shape

from xvmlib.machine import force, lazy, refuse, routine
from xvmlib.numpy.shaping.arguments import as_int, dtype_of, is_fortran, is_number, shape_of
from xvmlib.numpy.shaping.diagonals import diagonal_view
from xvmlib.numpy.shaping.reshaping import contiguous_as

__all__ = [
    "ascontiguousarray",
    "asfortranarray",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "identity",
    "ones",
    "ones_like",
    "tri",
    "zeros",
    "zeros_like",
]


def _dtype_or(dtype: Any, default: Any) -> Any:
    return np.dtype(default if dtype is None else dtype)


def _new(shape: Any, dtype: Any, order: str, is_zeroed: bool) -> Any:
    lengths = as_shape(shape)
    if is_fortran(order):
        return np.transpose(new_array(lengths[::-1], dtype, is_zeroed))
    return new_array(lengths, dtype, is_zeroed)


def zeros(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return _new(shape, _dtype_or(dtype, float), order, True)


empty = zeros


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> Any:
    value = fill_value if is_number(fill_value) else asarray(fill_value)
    return _filled(_new(shape, _dtype_or(dtype, dtype_of(value)), order, False), value)


def _filled(out: Any, value: Any) -> Any:
    if not is_number(value):
        out[...] = value
    elif isinstance(value, int):
        # Only Python's ints are checked against the range of the dtype.
        out.fill(value)
    else:
        out.fill(cast(value, out.dtype))
    return out


def ones(shape: Any, dtype: Any = None, order: str = "C") -> Any:
    return full(shape, 1, _dtype_or(dtype, float), order)


@lazy
def _like(a: Any, fill_value: Any, dtype: Any, order: str, shape: Any) -> Any:
    """Gives zeros if `fill_value` is None. A lazy `a` is not computed."""
    model = operand(a)
    own_dtype = _dtype_or(dtype, dtype_of(model))
    lengths = shape_of(model) if shape is None else as_shape(shape)
    if order != "K" or len(lengths) != model.ndim or model.ndim < 2:
        out = _new(lengths, own_dtype, "C" if order == "K" else order, fill_value is None)
    elif shape is None:
        out = new_like(model, own_dtype)
    else:
        out = new_like(view(force(model), lengths, force(model).steps), own_dtype)
    if fill_value is None:
        return out
    return _filled(out, fill_value if is_number(fill_value) else asarray(fill_value))


@lazy
def full_like(
    a: Any,
    fill_value: Any,
    dtype: Any = None,
    order: str = "K",
    subok: bool = True,
    shape: Any = None,
) -> Any:
    if fill_value is None:
        refuse("an array cannot hold None", "fill it with np.nan")
    return _like(a, fill_value, dtype, order, shape)


@lazy
def zeros_like(
    a: Any, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Any:
    return _like(a, None, dtype, order, shape)


empty_like = zeros_like


@lazy
def ones_like(
    a: Any, dtype: Any = None, order: str = "K", subok: bool = True, shape: Any = None
) -> Any:
    return _like(a, 1, dtype, order, shape)


def ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    source = np.atleast_1d(np.asarray(a, dtype))
    return contiguous_as(source, source.shape)


def asfortranarray(a: Any, dtype: Any = None) -> Any:
    return asarray(np.atleast_1d(np.asarray(a, dtype)), order="F")


def eye(N: Any, M: Any = None, k: Any = 0, dtype: Any = float, order: str = "C") -> Any:
    out = zeros((N, N if M is None else M), dtype, order)
    diagonal_view(out, k).fill(1)
    return out


def identity(n: Any, dtype: Any = None) -> Any:
    return eye(n, dtype=dtype)


@routine
def _fill_lower(out: Any, k: int) -> None:
    rows, columns = out.shape
    for i in range(rows):
        for j in range(min(columns, i + k + 1)):
            out.set_at((i, j), cast(1, out.dtype))


def tri(N: Any, M: Any = None, k: Any = 0, dtype: Any = float) -> Any:
    out = zeros((max(as_int(N), 0), max(as_int(N if M is None else M), 0)), dtype)
    _fill_lower(out, as_int(k))
    return out
