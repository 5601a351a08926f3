"""Views that reorder, reverse, add or drop axes."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import view
from xvmlib.numpy.converting import asarray

from xvmlib.machine import unrolled, wrong_type
from xvmlib.numpy.shaping.arguments import (
    as_array,
    as_int,
    as_ints,
    checked_axes,
    checked_axis,
    is_number,
)
from xvmlib.numpy.shaping.reshaping import with_ndim

__all__ = [
    "broadcast_arrays",
    "expand_dims",
    "flip",
    "fliplr",
    "flipud",
    "moveaxis",
    "permute_dims",
    "rot90",
    "squeeze",
    "swapaxes",
    "transpose",
]


def _with_axes(a: Any, axes: tuple[int, ...]) -> Any:
    """A view that has these axes of `a`, in this order. The others stay at their first position."""
    return view(a, tuple(a.shape[axis] for axis in axes), tuple(a.steps[axis] for axis in axes))


def _viewed(a: Any) -> Any:
    """A NumPy scalar has these methods itself, and so stays a scalar."""
    return a if isinstance(a, np.generic) else np.asarray(a)


def _rank(axis: int, taken: tuple[int, ...]) -> int:
    """How many axes before this one are not taken."""
    rank = axis
    for other in taken:
        rank -= int(other < axis)
    return rank


def _free_axis(rank: int, taken: tuple[int, ...], ndim: int) -> int:
    """The inverse of `_rank`."""
    found = 0
    for axis in unrolled(ndim):
        if axis not in taken and _rank(axis, taken) == rank:
            found = axis
    return found


def transpose(a: Any, axes: Any = None) -> Any:
    source = _viewed(a)
    if axes is None:
        return source.T
    if len(as_ints(axes)) != source.ndim:
        wrong_type("axes don't match array")
    return _with_axes(source, checked_axes(axes, source.ndim, "repeated axis in transpose"))


permute_dims = transpose


def broadcast_arrays(*args: Any) -> Any:
    """The views cannot be written to, as NumPy announces for its own."""
    arrays = tuple(np.asarray(a) for a in args)
    shape = np.broadcast_shapes(*tuple(a.shape for a in arrays))
    return tuple(np.broadcast_to(a, shape) for a in arrays)


def swapaxes(a: Any, axis1: Any, axis2: Any) -> Any:
    source = as_array(a)
    first, second = checked_axis(axis1, source.ndim), checked_axis(axis2, source.ndim)
    order = tuple(
        second if axis == first else first if axis == second else axis
        for axis in unrolled(source.ndim)
    )
    return _with_axes(source, order)


def moveaxis(a: Any, source: Any, destination: Any) -> Any:
    array = as_array(a)
    starts = checked_axes(source, array.ndim, "repeated axis in `source` argument")
    ends = checked_axes(destination, array.ndim, "repeated axis in `destination` argument")
    if len(starts) != len(ends):
        wrong_type("`source` and `destination` arguments must have the same number of elements")

    def origin(axis: int) -> int:
        found = _free_axis(_rank(axis, ends), starts, array.ndim)
        for start, end in zip(starts, ends):
            if end == axis:
                found = start
        return found

    return _with_axes(array, tuple(origin(axis) for axis in unrolled(array.ndim)))


def _squeeze_all(a: Any) -> Any:
    """Gives a union, with a member for each number of axes that may be left."""
    kept = [axis for axis in range(a.ndim) if a.shape[axis] != 1]
    for count in unrolled(a.ndim):
        if len(kept) == count:
            return _with_axes(a, tuple(kept[k] for k in unrolled(count)))
    return a


def squeeze(a: Any, axis: Any = None) -> Any:
    if axis is None:
        return _viewed(a) if is_number(a) else _squeeze_all(asarray(a))
    source = as_array(a)
    dropped = checked_axes(axis, source.ndim, "duplicate value in 'axis'")
    for other in dropped:
        if source.shape[other] != 1:
            raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    ranks = unrolled(source.ndim - len(dropped))
    return _with_axes(source, tuple(_free_axis(rank, dropped, source.ndim) for rank in ranks))


def expand_dims(a: Any, axis: Any) -> Any:
    ndim = len(as_ints(axis)) + (0 if is_number(a) else asarray(a).ndim)
    added = checked_axes(axis, ndim)
    return moveaxis(with_ndim(a, ndim), unrolled(len(added)), added)


def _reversed(a: Any, axes: tuple[int, ...]) -> Any:
    offset = 0
    for axis in axes:
        offset += max(a.shape[axis] - 1, 0) * a.steps[axis]
    steps = tuple(-step if axis in axes else step for axis, step in enumerate(a.steps))
    return view(a, a.shape, steps, offset)


def flip(m: Any, axis: Any = None) -> Any:
    source = as_array(m)
    axes = unrolled(source.ndim) if axis is None else checked_axes(axis, source.ndim)
    return _reversed(source, axes)


def flipud(m: Any) -> Any:
    return flip(m, 0)


def fliplr(m: Any) -> Any:
    source = as_array(m)
    if source.ndim < 2:
        wrong_type("Input must be >= 2-d.")
    return flip(source, 1)


def rot90(m: Any, k: Any = 1, axes: Any = (0, 1)) -> Any:
    source = as_array(m)
    if len(as_ints(axes)) != 2:
        wrong_type("len(axes) must be 2.")
    first, second = as_ints(axes)
    if first == second or abs(first - second) == source.ndim:
        raise ValueError("Axes must be different.")
    if min(first, second) < -source.ndim or max(first, second) >= source.ndim:
        raise ValueError(f"Axes={axes} out of range for array of ndim={source.ndim}.")
    turns = as_int(k) % 4
    if turns == 0:
        return source
    if turns == 2:
        return flip(source, axes)
    return swapaxes(flip(source, second if turns == 1 else first), first, second)
