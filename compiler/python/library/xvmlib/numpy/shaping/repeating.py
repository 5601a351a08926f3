"""Repeats, rolls and pads arrays."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import c_steps, is_contiguous, new_array, view
from xvmlib.numpy.assigning import copy_elements
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.layouts import new_like
from xvmlib.numpy.shapes import indexes, inserted, replaced, size_of, static_axis, without

from xvmlib.machine import fixed, refuse, routine, unrolled, wrong_type
from xvmlib.numpy.shaping.arguments import (
    as_array,
    as_int,
    as_int_array,
    as_ints,
    copied,
    dtype_of,
    is_number,
    new_resized,
    section,
)
from xvmlib.numpy.shaping.reshaping import ravel, reshape, with_ndim
from xvmlib.numpy.shaping.selecting import along, gathered

__all__ = ["pad", "repeat", "resize", "roll", "tile"]


@routine
def _fill_tiles(out: Any, a: Any, counts: tuple[int, ...]) -> None:
    for block in indexes(counts):
        for index in indexes(a.shape):
            out.set_at(tuple(b * n + i for b, n, i in zip(block, a.shape, index)), a.at(index))


def tile(A: Any, reps: Any) -> Any:
    given = as_ints(reps)
    source = with_ndim(A, len(given))
    counts = (1,) * (source.ndim - len(given)) + given
    out = np.zeros(tuple(n * count for n, count in zip(source.shape, counts)), source.dtype)
    _fill_tiles(out, source, counts)
    return out


def resize(a: Any, new_shape: Any) -> Any:
    source = ravel(a)
    out = np.zeros(new_shape, source.dtype)
    if source.size != 0:
        flat = ravel(out)
        for k in range(flat.size):
            flat.set_at((k,), source.at((k % source.size,)))
    return out


@routine
def _fill_repeats(out: Any, a: Any, count: int, axis: int) -> None:
    for longer in indexes(inserted(a.shape, axis + 1, count)):
        index = without(longer, axis + 1)
        out.set_at(replaced(index, axis, index[axis] * count + longer[axis + 1]), a.at(index))


@routine
def _repeated_positions(counts: Any, length: int) -> Any:
    if counts.shape[0] != 1 and counts.shape[0] != length:
        raise ValueError(
            f"operands could not be broadcast together with shape {(length,)} {counts.shape}"
        )
    each = view(counts, (length,), (counts.steps[0] if counts.shape[0] == length else 0,))
    total = 0
    for count in each:
        if count < 0:
            raise ValueError("repeats may not contain negative values.")
        total += int(count)
    positions = new_array((total,), counts.dtype)
    start = 0
    for position in range(length):
        stop = start + int(each.at((position,)))
        for k in range(start, stop):
            positions.set_at((k,), np.int64(position))
        start = stop
    return positions


def _repeat(a: Any, repeats: Any, axis: int) -> Any:
    if not is_number(repeats):
        if dtype_of(asarray(repeats)) == np.uint64:
            wrong_type("Cannot cast array data from dtype('uint64') to dtype('int64') according to the rule 'safe'")
        counts = as_int_array(repeats)
        if counts.ndim != 1:
            wrong_type("the repeats must have one axis")
        return gathered(a, _repeated_positions(counts, a.shape[axis]), axis)
    count = as_int(repeats)
    out = np.zeros(replaced(a.shape, axis, a.shape[axis] * count), a.dtype)
    _fill_repeats(out, a, count, fixed(axis))
    return out


def repeat(a: Any, repeats: Any, axis: Any = None) -> Any:
    return along(a, axis, lambda source, axis: _repeat(source, repeats, axis))


def _rolled(a: Any, shift: int, axis: int) -> Any:
    length = a.shape[axis]
    moved = shift % max(length, 1)
    out = new_like(a, a.dtype, False)
    # The two parts of the axis, each as where it starts, where it goes and its length. The longer is first.
    first, second = (0, moved, length - moved), (length - moved, 0, moved)
    longer, shorter = (first, second) if 2 * moved <= length else (second, first)
    if a.size > 0 and is_contiguous(a) and is_contiguous(out):
        # One copy moves the longer part of every row. What it brings along is overwritten next.
        unit = size_of(a.shape[axis + 1 :])
        size = a.size - shorter[2] * unit
        copy_elements(section(_flat(out), 0, longer[1] * unit, size), section(_flat(a), 0, longer[0] * unit, size))
    else:
        copy_elements(section(out, axis, longer[1], longer[2]), section(a, axis, longer[0], longer[2]))
    copy_elements(section(out, axis, shorter[1], shorter[2]), section(a, axis, shorter[0], shorter[2]))
    return out


def _flat(a: Any) -> Any:
    return view(a, (a.size,), c_steps((a.size,), a.dtype))


def _roll_axes(a: Any, shifts: tuple[int, ...], axes: tuple[int, ...]) -> Any:
    out = static_axis(axes[0], a.ndim, lambda axis: _rolled(a, shifts[0], axis))
    return out if len(axes) == 1 else _roll_axes(out, shifts[1:], axes[1:])


def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    source = as_array(a)
    if axis is None:
        return reshape(roll(ravel(source), shift, 0), source.shape)
    shifts, axes = as_ints(shift), as_ints(axis)
    if len(shifts) == 1:
        shifts *= len(axes)
    elif len(axes) == 1:
        axes *= len(shifts)
    if len(shifts) != len(axes):
        wrong_type("shape mismatch: the shifts and the axes cannot be broadcast together")
    return _roll_axes(source, shifts, axes) if len(axes) > 0 else copied(source)


def _pairs(given: Any, ndim: int) -> Any:
    """An array with a row for each axis: what goes before it, and after."""
    values = asarray(given)
    pairs = new_array((ndim, 2), dtype_of(values))
    pairs[...] = values
    return pairs


def _origin(position: int, length: int, mode: str) -> int:
    """The position inside an axis that one outside it is copied from."""
    if mode == "edge":
        return 0 if position < 0 else length - 1
    if mode == "wrap":
        return position % length
    if mode == "reflect":
        period = max(2 * length - 2, 1)
        return min(position % period, period - position % period)
    period = 2 * length
    return min(position % period, period - 1 - position % period)


@routine
def _fill_borders(out: Any, axis: int, before: int, length: int, mode: str) -> None:
    """The corners get their values when the last of their axes is filled."""
    border = out.shape[axis] - length
    if length == 0 and border > 0:
        raise ValueError(
            f"can't extend empty axis {axis} using modes other than 'constant' or 'empty'"
        )
    for index in indexes(replaced(out.shape, axis, border)):
        position = index[axis] if index[axis] < before else index[axis] + length
        origin = before + _origin(position - before, length, mode)
        out.set_at(replaced(index, axis, position), out.at(replaced(index, axis, origin)))


def pad(
    array: Any,
    pad_width: Any,
    mode: str = "constant",
    *,
    constant_values: Any = None,
    reflect_type: str = "even",
) -> Any:
    source = as_array(array)
    if mode not in ("constant", "empty", "edge", "wrap", "reflect", "symmetric"):
        refuse(
            "pad() does not support this mode",
            "use 'constant', 'edge', 'wrap', 'reflect' or 'symmetric'",
        )
    if reflect_type != "even":
        refuse("pad() reflects only evenly", "leave out reflect_type")
    if constant_values is not None and mode != "constant":
        wrong_type("unsupported keyword arguments for mode '" + mode + "': {'constant_values'}")
    widths = _pairs(pad_width, source.ndim)
    if widths.dtype.kind != "i":
        wrong_type("`pad_width` must be of integral type.")
    axes = unrolled(source.ndim)
    befores = tuple(int(widths.at((axis, 0))) for axis in axes)
    afters = tuple(int(widths.at((axis, 1))) for axis in axes)
    if min(befores + afters) < 0:
        raise ValueError("index can't contain negative values")
    out = new_resized(source, tuple(b + n + a for b, n, a in zip(befores, source.shape, afters)))
    inside = out
    for axis in axes:
        inside = section(inside, axis, befores[axis], source.shape[axis])
    copy_elements(inside, source)
    if constant_values is not None:
        values = _pairs(constant_values, source.ndim)
        for axis in axes:
            end = befores[axis] + source.shape[axis]
            section(out, axis, 0, befores[axis]).fill(values.at((axis, 0)))
            section(out, axis, end, afters[axis]).fill(values.at((axis, 1)))
    elif mode not in ("constant", "empty"):
        for axis in axes:
            _fill_borders(out, fixed(axis), befores[axis], source.shape[axis], mode)
    return out
