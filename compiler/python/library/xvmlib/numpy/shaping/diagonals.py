"""The diagonals and triangles of matrices."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array, view
from xvmlib.numpy.assigning import copy_elements
from xvmlib.numpy.converting import asarray

from xvmlib.machine import frozen, routine, wrong_type
from xvmlib.numpy.shaping.arguments import (
    as_array,
    as_int,
    checked_axis,
    is_number,
)
from xvmlib.numpy.shaping.axes import moveaxis
from xvmlib.numpy.shaping.reshaping import ravel

__all__ = [
    "diag",
    "diag_indices",
    "diag_indices_from",
    "diagflat",
    "diagonal",
    "fill_diagonal",
    "tril",
    "tril_indices",
    "tril_indices_from",
    "triu",
    "triu_indices",
    "triu_indices_from",
]


def diagonal_view(a: Any, offset: Any = 0, axis1: Any = 0, axis2: Any = 1) -> Any:
    source = as_array(a)
    if source.ndim < 2:
        wrong_type("diag requires an array of at least two dimensions")
    if checked_axis(axis1, source.ndim) == checked_axis(axis2, source.ndim):
        raise ValueError("axis1 and axis2 cannot be the same")
    moved = moveaxis(source, (axis1, axis2), (-2, -1))
    row, column = max(-as_int(offset), 0), max(as_int(offset), 0)
    length = max(min(moved.shape[-2] - row, moved.shape[-1] - column), 0)
    down, across = moved.steps[-2:]
    start = row * down + column * across if length > 0 else 0
    return view(moved, moved.shape[:-2] + (length,), moved.steps[:-2] + (down + across,), start)


def diagonal(a: Any, offset: Any = 0, axis1: Any = 0, axis2: Any = 1) -> Any:
    return frozen(diagonal_view(a, offset, axis1, axis2))


def diag(v: Any, k: Any = 0) -> Any:
    if np.ndim(v) not in (1, 2):
        wrong_type("Input must be 1- or 2-d.")
    source = asarray(v)
    if source.ndim == 2:
        return diagonal(source, k)
    side = source.shape[0] + abs(as_int(k))
    out = new_array((side, side), source.dtype)
    copy_elements(diagonal_view(out, k), source)
    return out


def diagflat(v: Any, k: Any = 0) -> Any:
    return diag(ravel(v), k)


def _check_square(a: Any) -> None:
    if min(a.shape) != max(a.shape):
        raise ValueError("All dimensions of input must be of equal length")


def fill_diagonal(a: Any, val: Any) -> None:
    if not isinstance(a, np.ndarray) or a.ndim < 2:
        wrong_type("array must be at least 2-d")
    if a.ndim > 2:
        _check_square(a)
    line = view(a, (min(a.shape),), (sum(a.steps),))
    if is_number(val):
        line.fill(val)
        return
    # As in NumPy, too few values are used again.
    values = ravel(asarray(val, a.dtype))
    if values.size > 0:
        for k in range(line.shape[0]):
            line.set_at((k,), values.at((k % values.size,)))


def diag_indices(n: Any, ndim: Any = 2) -> Any:
    return (np.arange(n),) * ndim


def diag_indices_from(arr: Any) -> Any:
    if arr.ndim < 2:
        wrong_type("input array must be at least 2-d")
    _check_square(arr)
    return diag_indices(arr.shape[0], arr.ndim)


def _columns(row: int, count: int, k: int, is_upper: bool) -> tuple[int, int]:
    """The start and the stop of a triangle in this row."""
    edge = min(max(row + k + int(not is_upper), 0), count)
    return (edge, count) if is_upper else (0, edge)


def _triangle(m: Any, k: Any, is_upper: bool) -> Any:
    source = as_array(m)
    # As in NumPy, a vector stands for every row of a square.
    is_lower = np.tri(source.shape[-2:][0], source.shape[-1], as_int(k) - int(is_upper), bool)
    zero = source.dtype.type(0)
    return np.where(is_lower, zero, source) if is_upper else np.where(is_lower, source, zero)


def triu(m: Any, k: Any = 0) -> Any:
    return _triangle(m, k, True)


def tril(m: Any, k: Any = 0) -> Any:
    return _triangle(m, k, False)


@routine
def _triangle_indices(height: int, width: int, k: int, is_upper: bool) -> Any:
    total = 0
    for row in range(height):
        start, stop = _columns(row, max(width, 0), k, is_upper)
        total += stop - start
    rows, columns = np.zeros(total, np.int64), np.zeros(total, np.int64)
    done = 0
    for row in range(height):
        start, stop = _columns(row, max(width, 0), k, is_upper)
        for j in range(stop - start):
            rows.set_at((done + j,), np.int64(row))
            columns.set_at((done + j,), np.int64(start + j))
        done += stop - start
    return rows, columns


def triu_indices(n: Any, k: Any = 0, m: Any = None) -> Any:
    return _triangle_indices(as_int(n), as_int(n if m is None else m), as_int(k), True)


def tril_indices(n: Any, k: Any = 0, m: Any = None) -> Any:
    return _triangle_indices(as_int(n), as_int(n if m is None else m), as_int(k), False)


def _sides(arr: Any) -> tuple[int, int]:
    if arr.ndim != 2:
        wrong_type("input array must be 2-d")
    return arr.shape


def triu_indices_from(arr: Any, k: Any = 0) -> Any:
    return _triangle_indices(*_sides(arr), as_int(k), True)


def tril_indices_from(arr: Any, k: Any = 0) -> Any:
    return _triangle_indices(*_sides(arr), as_int(k), False)
