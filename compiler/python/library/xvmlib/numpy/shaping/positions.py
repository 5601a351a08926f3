"""Goes through the indices of a shape, and converts them to and from flat ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.shapes import broadcast_shapes, indexes, size_of

from xvmlib.machine import is_unrolled, routine, unrolled, wrong_type
from xvmlib.numpy.shaping.arguments import (
    as_array,
    as_int_array,
    as_ints,
    is_fortran,
    is_number,
    shape_of,
)
from xvmlib.numpy.shaping.selecting import bounded

__all__ = ["ndenumerate", "ndindex", "ravel_multi_index", "unravel_index"]


def ndindex(*shape: Any) -> Any:
    lengths = as_ints(shape[0] if len(shape) == 1 else shape)
    for length in lengths:
        if length < 0:
            raise ValueError("negative dimensions are not allowed")
    return indexes(lengths)


def ndenumerate(arr: Any) -> Iterator[tuple[tuple[int, ...], Any]]:
    source = as_array(arr)
    for index in indexes(source.shape):
        yield index, source.at(index)


def _unravelled(flat: int, shape: tuple[int, ...]) -> tuple[Any, ...]:
    size = size_of(shape)
    if not 0 <= flat < size or min(shape) < 0:
        raise ValueError(f"index {flat} is out of bounds for array with size {size}")
    index: tuple[Any, ...] = ()
    for length in shape[:0:-1]:
        index = (np.int64(flat % length),) + index
        flat //= length
    return (np.int64(flat),) + index


@routine
def _fill_unravelled(outs: tuple[Any, ...], flat: Any, shape: tuple[int, ...]) -> None:
    for index in indexes(flat.shape):
        for out, position in zip(outs, _unravelled(int(flat.at(index)), shape)):
            out.set_at(index, position)


def unravel_index(indices: Any, shape: Any, order: str = "C") -> Any:
    lengths = as_ints(shape)
    if is_fortran(order):
        return unravel_index(indices, lengths[::-1])[::-1]
    flat = as_int_array(indices)
    if is_number(flat):
        return _unravelled(int(flat), lengths)
    outs = tuple(new_array(flat.shape, flat.dtype) for _ in lengths)
    _fill_unravelled(outs, flat, lengths)
    return outs


def _ravelled(index: tuple[Any, ...], shape: tuple[int, ...], modes: tuple[str, ...]) -> Any:
    flat = 0
    for given, length, mode in zip(index, shape, modes):
        if length <= 0 or mode == "raise" and not 0 <= given < length:
            raise ValueError("invalid entry in coordinates array")
        flat = flat * length + (
            int(given) if mode == "raise" else bounded(int(given), length, mode)
        )
    return np.int64(flat)


def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: str = "C") -> Any:
    lengths = as_ints(dims)
    modes = tuple(mode) if is_unrolled(mode) else (mode,) * len(lengths)
    if len(modes) != len(lengths):
        wrong_type("there must be one mode for each axis")
    if len(multi_index) != len(lengths):
        raise ValueError(f"parameter multi_index must be a sequence of length {len(lengths)}")
    given = tuple(as_int_array(multi_index[axis]) for axis in unrolled(len(lengths)))
    if is_fortran(order):
        given, lengths, modes = given[::-1], lengths[::-1], modes[::-1]
    shape = broadcast_shapes(*tuple(shape_of(x) for x in given))
    if len(shape) == 0:
        return _ravelled(given, lengths, modes)
    spread = tuple(x if is_number(x) else stretched(x, shape) for x in given)
    out = new_array(shape, np.dtype(np.int64))
    for index in indexes(shape):
        coordinates = tuple(x if is_number(x) else x.at(index) for x in spread)
        out.set_at(index, _ravelled(coordinates, lengths, modes))
    return out
