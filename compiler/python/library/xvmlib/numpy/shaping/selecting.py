"""Takes, deletes and inserts positions along an axis."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.assigning import copy_elements
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.lines import shaped
from xvmlib.numpy.shapes import indexes, replaced, static_axis

from xvmlib.machine import fixed, refuse, routine, wrong_type
from xvmlib.numpy.shaping.arguments import (
    as_array,
    as_int_array,
    dtype_of,
    is_number,
    new_resized,
    section,
    shape_of,
)
from xvmlib.numpy.shaping.axes import moveaxis
from xvmlib.numpy.shaping.reshaping import ravel, reshape, with_ndim

__all__ = ["delete", "insert", "take", "trim_zeros"]


def along(a: Any, axis: Any, function: Any) -> Any:
    """Calls `function(array, axis)` with a constant axis. With no axis the array is flattened."""
    if axis is None:
        return function(reshape(a, -1), 0)
    source = as_array(a)
    return static_axis(axis, source.ndim, lambda axis: function(source, axis))


@routine
def _gather(out: Any, a: Any, positions: Any, axis: int) -> None:
    for index in indexes(out.shape):
        position = int(positions.at((index[axis],)))
        out.set_at(index, a.at(replaced(index, axis, position)))


def gathered(a: Any, positions: Any, axis: int) -> Any:
    """The positions are not checked."""
    out = new_array(replaced(a.shape, axis, positions.shape[0]), a.dtype)
    _gather(out, a, positions, fixed(axis))
    return out


def bounded(position: int, length: int, mode: str) -> int:
    """Under the mode "wrap" or "clip"."""
    if mode not in ("wrap", "clip"):
        wrong_type("the mode must be one of 'clip', 'raise', or 'wrap'")
    return position % length if mode == "wrap" else min(max(position, 0), length - 1)


@routine
def _positions(indices: Any, length: int, extra: int, axis: int, mode: str) -> Any:
    """Counted from the front. The greatest that is allowed is `length - 1 + extra`."""
    out = new_array(indices.shape, indices.dtype)
    for k in range(indices.shape[0]):
        position = int(indices.at((k,)))
        if mode != "raise":
            position = bounded(position, length, mode)
        elif not -length <= position < length + extra:
            raise IndexError(
                f"index {position} is out of bounds for axis {axis} with size {length}"
            )
        out.set_at((k,), np.int64(position + length if position < 0 else position))
    return out


def _take(a: Any, indices: Any, axis: int, mode: str) -> Any:
    flat = ravel(indices)
    if a.shape[axis] == 0 and flat.size != 0:
        raise IndexError("cannot do a non-empty take from an empty axes.")
    out = gathered(a, _positions(flat, a.shape[axis], 0, axis, mode), axis)
    return shaped(ravel(out), a.shape[:axis] + shape_of(indices) + a.shape[axis + 1 :])


def take(a: Any, indices: Any, axis: Any = None, *, mode: str = "raise") -> Any:
    chosen = as_int_array(indices)
    return along(a, axis, lambda source, axis: _take(source, chosen, axis, mode))


def _is_mask(obj: Any) -> bool:
    return not isinstance(obj, slice) and dtype_of(asarray(obj)).kind == "b"


def _listed(obj: Any, length: int) -> Any:
    """The indices that a slice, an int or a sequence of ints stands for, on one axis."""
    return np.arange(length)[obj] if isinstance(obj, slice) else ravel(as_int_array(obj))


@routine
def _others(positions: Any, length: int) -> Any:
    """The positions below `length` that are not among these."""
    is_kept = np.ones(length, np.bool_)
    for k in range(positions.shape[0]):
        is_kept[positions.at((k,))] = False
    return np.nonzero(is_kept)[0]


def _delete(a: Any, obj: Any, axis: int) -> Any:
    length = a.shape[axis]
    # As in NumPy, the layout depends on which way the rest is copied.
    before = (slice(None),) * axis
    if not _is_mask(obj):
        dropped = _positions(_listed(obj, length), length, 0, axis, "raise")
        kept = _others(dropped, length)
        if a.ndim > 1 and not isinstance(obj, slice) and dropped.size != 1:
            return a[before + (kept,)]
        out = new_resized(a, replaced(a.shape, axis, kept.size))
        _gather(out, a, kept, fixed(axis))
        return out
    mask = asarray(obj)
    if shape_of(mask) != (length,):
        raise ValueError(
            "boolean array argument obj to delete must be one dimensional and match the axis "
            f"length of {length}"
        )
    return a[before + (np.logical_not(mask),)]


def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    return along(arr, axis, lambda source, axis: _delete(source, obj, axis))


def _insert_block(a: Any, position: int, block: Any, axis: int) -> Any:
    length, count = a.shape[axis], block.shape[axis]
    out = new_resized(a, replaced(a.shape, axis, length + count))
    copy_elements(section(out, axis, 0, position), section(a, axis, 0, position))
    section(out, axis, position, count)[...] = block
    rest = length - position
    copy_elements(section(out, axis, position + count, rest), section(a, axis, position, rest))
    return out


def _insert_apart(a: Any, positions: Any, values: Any, axis: int) -> Any:
    count = positions.shape[0]
    total = a.shape[axis] + count
    # Each value is moved on by those that go in before it.
    positions[np.argsort(positions, kind="stable")] += np.arange(count)
    out = new_resized(a, replaced(a.shape, axis, total))
    before = (slice(None),) * axis
    out[before + (positions,)] = values
    out[before + (_others(positions, total),)] = a
    return out


def _insert(a: Any, obj: Any, values: Any, axis: int) -> Any:
    if _is_mask(obj):
        refuse("insert() does not take a mask", "pass np.flatnonzero of it")
    if not isinstance(obj, slice) and np.ndim(obj) > 1:
        wrong_type("index array argument obj to insert must be one dimensional or scalar")
    length = a.shape[axis]
    positions = _positions(_listed(obj, length), length, 1, axis, "raise")
    block = with_ndim(asarray(values, a.dtype), a.ndim)
    if is_number(obj):
        return _insert_block(a, int(positions[0]), moveaxis(block, 0, axis), axis)
    if positions.shape[0] == 1:
        return _insert_block(a, int(positions[0]), block, axis)
    return _insert_apart(a, positions, block, axis)


def insert(arr: Any, obj: Any, values: Any, axis: Any = None) -> Any:
    return along(arr, axis, lambda source, axis: _insert(source, obj, values, axis))


def trim_zeros(filt: Any, trim: str = "fb") -> Any:
    if trim not in ("f", "b", "fb", "bf"):
        wrong_type("`trim` must be 'f', 'b' or 'fb'")
    if np.ndim(filt) != 1:
        refuse("`trim_zeros` takes only a vector in xvm", "slice each axis yourself")
    kept = np.flatnonzero(filt)
    if kept.size == 0:
        return filt[:0]
    return filt[int(kept[0]) if "f" in trim else 0 : int(kept[-1]) + 1 if "b" in trim else len(filt)]
