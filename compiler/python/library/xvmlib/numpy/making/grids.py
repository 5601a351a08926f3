"""Makes arrays of coordinates."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array, view
from xvmlib.numpy.assigning import copy_elements
from xvmlib.numpy.converting import asarray, astype
from xvmlib.numpy.dtypes import result_type
from xvmlib.numpy.shapes import as_shape, replaced

from xvmlib.machine import record, refuse, unrolled, wrong_type
from xvmlib.numpy.shaping.arguments import copied, subarray

__all__ = ["fromfunction", "indices", "ix_", "meshgrid", "mgrid", "ogrid"]


def _along(line: Any, axis: int, ndim: int) -> Any:
    """A view of `line` with more axes, each of length one."""
    return np.reshape(line, replaced((1,) * ndim, axis, line.shape[0]))


def _spread(line: Any, axis: int, shape: tuple[int, ...]) -> Any:
    """A view of `line` that repeats it along the other axes."""
    return view(line, shape, replaced((0,) * len(shape), axis, line.steps[0]))


def _sparse(lines: tuple[Any, ...]) -> Any:
    return tuple(_along(line, axis, len(lines)) for axis, line in enumerate(lines))


def _dense(lines: tuple[Any, ...]) -> Any:
    shape = tuple(line.shape[0] for line in lines)
    out = new_array((len(lines),) + shape, lines[0].dtype)
    for axis, line in enumerate(lines):
        copy_elements(subarray(out, 0, axis), _spread(line, axis, shape))
    return out


def meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> Any:
    if indexing not in ("xy", "ij"):
        wrong_type("Valid values for `indexing` are 'xy' and 'ij'.")
    lines = tuple(np.reshape(asarray(x), -1) for x in xi)
    axes = unrolled(len(xi))
    if indexing == "xy" and len(xi) > 1:
        axes = (1, 0) + axes[2:]
    shape = tuple(lines[axis].shape[0] for axis in axes)
    grids = tuple(
        _along(line, axis, len(xi)) if sparse else _spread(line, axis, shape)
        for line, axis in zip(lines, axes)
    )
    return tuple(copied(grid) for grid in grids) if copy else grids


def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    shape = as_shape(dimensions)
    lines = tuple(np.arange(length, dtype=dtype) for length in shape)
    return _sparse(lines) if sparse else _dense(lines)


def fromfunction(function: Any, shape: Any, *, dtype: Any = float) -> Any:
    grids = indices(shape, dtype)
    return function(*tuple(grids[axis] for axis in unrolled(grids.ndim - 1)))


def _index_line(sequence: Any) -> Any:
    line = asarray(sequence)
    if np.ndim(line) != 1:
        wrong_type("Cross index must be 1 dimensional")
    return np.nonzero(line)[0] if line.dtype.kind == "b" else line


def ix_(*args: Any) -> Any:
    return _sparse(tuple(_index_line(sequence) for sequence in args))


def _counts_points(key: Any) -> bool:
    """An imaginary step is the number of points, and then the stop is one of them."""
    return isinstance(key.step, (complex, np.complex64, np.complex128))


def _bounds(key: Any) -> tuple[Any, Any, Any]:
    if not isinstance(key, slice) or key.stop is None:
        refuse("a grid takes slices that have a stop", "write np.mgrid[0:n, 0:m]")
    step = 1 if key.step is None else abs(key.step) if _counts_points(key) else key.step
    return 0 if key.start is None else key.start, key.stop, step


def _line(key: Any, dtype: Any) -> Any:
    start, stop, step = _bounds(key)
    if not _counts_points(key):
        count = math.ceil((stop - start) / step)
        return astype(np.arange(count, dtype=dtype) * step + start, dtype)
    count = int(step)
    # A single point is the start, whatever the spacing.
    spacing = (stop - start) / float(count - 1 if count != 1 else 1)
    return astype(np.arange(count, dtype=dtype) * spacing + start, dtype)


@record
class _Grid:
    is_sparse: bool

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, tuple):
            bounds = _bounds(key)
            return _line(key, result_type(*bounds)) if _counts_points(key) else np.arange(*bounds)
        numbers: tuple[Any, ...] = (0,)
        for part in key:
            numbers += _bounds(part)
        lines = tuple(_line(part, result_type(*numbers)) for part in key)
        if self.is_sparse:
            return _sparse(lines)
        for part in key:
            start, stop, step = _bounds(part)
            if not _counts_points(part) and (stop - start) / step <= -1:
                raise ValueError("negative dimensions are not allowed")
        return _dense(lines)


mgrid = _Grid(False)
ogrid = _Grid(True)
