"""Tells the shape of an array, and gives its elements another."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import c_steps, is_contiguous, view
from xvmlib.numpy.converting import operand
from xvmlib.numpy.shapes import size_of

from xvmlib.machine import lazy, routine, unrolled
from xvmlib.numpy.shaping.arguments import (
    as_ints,
    checked_axis,
    copied,
    is_fortran,
    shape_of,
)

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "ndim",
    "ravel",
    "reshape",
    "shape",
    "size",
]


@lazy
def shape(a: Any) -> tuple[int, ...]:
    return shape_of(operand(a))


@lazy
def ndim(a: Any) -> int:
    return len(shape(a))


@lazy
def size(a: Any, axis: Any = None) -> int:
    lengths = shape(a)
    return size_of(lengths) if axis is None else lengths[checked_axis(axis, len(lengths))]


def _resolved(wanted: tuple[int, ...], count: int) -> tuple[int, ...]:
    """With the negative length, if there is one, worked out from the number of elements."""
    unknowns, known = 0, 1
    for length in wanted:
        unknowns += int(length < 0)
        known *= 1 if length < 0 else length
    if unknowns > 1:
        raise ValueError("can only specify one unknown dimension")
    if known != count if unknowns == 0 else known == 0 or count % known != 0:
        raise ValueError(f"cannot reshape array of size {count} into shape {wanted}")
    return tuple(count // known if length < 0 else length for length in wanted)


def _blocks(lengths: tuple[int, ...]) -> tuple[int, ...]:
    """How many elements one step along each axis passes, in C order."""
    return tuple(size_of(lengths[axis + 1 :]) for axis in unrolled(len(lengths)))


@routine
def _view_steps(a: Any, lengths: tuple[int, ...]) -> tuple[bool, tuple[int, ...]]:
    """Whether a view can have this shape, and its steps. `a` is not empty.

    The axes of `a` fall into runs whose elements are evenly spaced. No new axis may span two runs.
    """
    blocks = _blocks(lengths)
    steps = c_steps(lengths, a.dtype)
    is_possible = True
    passed, next_step = 1, 0
    for length, step in zip(a.shape[::-1], a.steps[::-1]):
        if length != 1:
            if passed == 1 or step != next_step:
                is_possible = is_possible and passed in blocks
                steps = tuple(
                    block // passed * step if block >= passed else old
                    for block, old in zip(blocks, steps)
                )
            passed *= length
            next_step = step * length
    return is_possible, steps


def _packed_as(a: Any, lengths: tuple[int, ...]) -> Any:
    """A view of a contiguous array."""
    return view(a, lengths, c_steps(lengths, a.dtype))


def contiguous_as(a: Any, lengths: tuple[int, ...]) -> Any:
    """A view of `a` if it is contiguous, and else of a copy."""
    if is_contiguous(a):
        return _packed_as(a, lengths)
    return _packed_as(copied(a), lengths)


def reshape(a: Any, shape: Any, order: str = "C") -> Any:
    source = atleast_1d(a)
    wanted = as_ints(shape)
    if is_fortran(order):
        return np.transpose(reshape(np.transpose(source), wanted[::-1]))
    lengths = _resolved(wanted, source.size)
    if len(lengths) == 0:
        return a if isinstance(a, np.generic) else view(source, (), ())
    if source.ndim == 1:
        return view(source, lengths, tuple(block * source.steps[0] for block in _blocks(lengths)))
    if source.size != 0 and not is_contiguous(source):
        is_possible, steps = _view_steps(source, lengths)
        if is_possible:
            return view(source, lengths, steps)
    return contiguous_as(source, lengths)


def _in_order(a: Any, order: str) -> Any:
    return np.transpose(atleast_1d(a)) if is_fortran(order) else atleast_1d(a)


def ravel(a: Any, order: str = "C") -> Any:
    source = _in_order(a, order)
    return contiguous_as(source, (source.size,))


def flatten(a: Any, order: str = "C") -> Any:
    source = _in_order(a, order)
    return _packed_as(copied(source), (source.size,))


def with_ndim(a: Any, count: int) -> Any:
    """With axes of length one in front, until there are at least `count`."""
    source = np.asarray(a)
    missing = count - source.ndim
    if missing <= 0:
        return source
    return view(source, (1,) * missing + source.shape, (0,) * missing + source.steps)


def _one_or_all(arrays: tuple[Any, ...]) -> Any:
    return arrays[0] if len(arrays) == 1 else arrays


def atleast_1d(*arys: Any) -> Any:
    return _one_or_all(tuple(with_ndim(a, 1) for a in arys))


def atleast_2d(*arys: Any) -> Any:
    return _one_or_all(tuple(with_ndim(a, 2) for a in arys))


def atleast_3d(*arys: Any) -> Any:
    matrices = tuple(with_ndim(a, 2) for a in arys)
    return _one_or_all(tuple(a[:, :, None] if a.ndim == 2 else a for a in matrices))
