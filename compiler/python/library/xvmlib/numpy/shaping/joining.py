"""Joins arrays, and splits them."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.assigning import check_cast, copy_elements
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import result_type
from xvmlib.numpy.elementwise import loosened
from xvmlib.numpy.layouts import is_last_innermost, laid_out
from xvmlib.numpy.shapes import replaced, static_axis

from xvmlib.machine import fixed, is_unrolled, item_types, routine, unrolled, wrong_type
from xvmlib.numpy.shaping.arguments import (
    as_array,
    as_int_array,
    is_number,
    section,
)
from xvmlib.numpy.shaping.axes import expand_dims, transpose
from xvmlib.numpy.shaping.reshaping import atleast_3d, ravel, with_ndim

__all__ = [
    "append",
    "array_split",
    "column_stack",
    "concat",
    "concatenate",
    "dstack",
    "hsplit",
    "hstack",
    "split",
    "stack",
    "vsplit",
    "vstack",
]


def _each(function: Any, arrays: Any) -> Any:
    """A tuple if the number of arrays is known, and else a list."""
    parts = tuple(function(a) for a in arrays) if is_unrolled(arrays) else [function(a) for a in arrays]
    if len(parts) == 0:
        raise ValueError("need at least one array to concatenate")
    return parts


def _models(parts: Any) -> tuple[Any, ...]:
    """A value of each type that the parts may have."""
    return parts if is_unrolled(parts) else item_types(parts.buffer)


def _joined_dtype(parts: Any, dtype: Any) -> Any:
    if dtype is None:
        found = parts[0].dtype
        for part in parts:
            found = result_type(found, part.dtype)
        return found
    wanted = np.dtype(dtype)
    for part in _models(parts):
        check_cast(part.dtype, wanted, "array data")
    return wanted


@routine
def _joined_shape(parts: Any, axis: int) -> tuple[int, ...]:
    shape = parts[0].shape
    total = 0
    for k, part in enumerate(parts):
        total += part.shape[axis]
        for other in unrolled(len(shape)):
            if other != axis and part.shape[other] != shape[other]:
                raise ValueError(
                    "all the input array dimensions except for the concatenation axis must match "
                    f"exactly, but along dimension {other}, the array at index 0 has size "
                    f"{shape[other]} and the array at index {k} has size {part.shape[other]}"
                )
    return replaced(shape, axis, total)


def _join_along(parts: Any, axis: int, dtype: Any) -> Any:
    all_steps = _each(lambda part: loosened(part).steps, parts)
    keeps_last = all(is_last_innermost(part) for part in _models(parts))
    out = laid_out(new_array(_joined_shape(parts, fixed(axis)), dtype, False), all_steps, keeps_last)
    start = 0
    for part in parts:
        copy_elements(section(out, axis, start, part.shape[axis]), part)
        start += part.shape[axis]
    return out


def _join(parts: Any, axis: Any, dtype: Any) -> Any:
    ndim = _models(parts)[0].ndim
    for part in _models(parts):
        if part.ndim != ndim:
            wrong_type("all the input arrays must have same number of dimensions")
    return static_axis(axis, ndim, lambda axis: _join_along(parts, axis, _joined_dtype(parts, dtype)))


def _part(a: Any) -> Any:
    if is_number(a):
        wrong_type("zero-dimensional arrays cannot be concatenated", "put the number in a list")
    return asarray(a)


def concatenate(arrays: Any, axis: Any = 0, *, dtype: Any = None) -> Any:
    if axis is not None:
        return _join(_each(_part, arrays), axis, dtype)
    return _join(_each(lambda a: ravel(a), arrays), 0, dtype)


concat = concatenate


def append(arr: Any, values: Any, axis: Any = None) -> Any:
    if axis is None:
        return concatenate((ravel(arr), ravel(values)))
    return concatenate((arr, values), axis)


def stack(arrays: Any, axis: Any = 0, *, dtype: Any = None) -> Any:
    parts = _each(lambda a: expand_dims(a, axis), arrays)
    for part in parts:
        if part.shape != parts[0].shape:
            raise ValueError("all input arrays must have the same shape")
    return _join(parts, axis, dtype)


def hstack(tup: Any, *, dtype: Any = None) -> Any:
    parts = _each(lambda a: with_ndim(a, 1), tup)
    return _join(parts, 0 if _models(parts)[0].ndim == 1 else 1, dtype)


def vstack(tup: Any, *, dtype: Any = None) -> Any:
    return _join(_each(lambda a: with_ndim(a, 2), tup), 0, dtype)


def dstack(tup: Any) -> Any:
    return _join(_each(atleast_3d, tup), 2, None)


def _columns(a: Any) -> Any:
    source = with_ndim(a, 1)
    return transpose(with_ndim(source, 2)) if source.ndim == 1 else source


def column_stack(tup: Any) -> Any:
    return _join(_each(_columns, tup), 1, None)


def _piece(a: Any, axis: int, start: int, stop: int) -> Any:
    return a[(slice(None),) * axis + (slice(start, stop),)]


def _split_evenly(a: Any, count: int, axis: int, end: int) -> Any:
    if count <= 0:
        raise ValueError("number sections must be larger than 0.")
    least, extra = divmod(end, count)
    return [
        _piece(a, axis, k * least + min(k, extra), (k + 1) * least + min(k + 1, extra)) for k in range(count)
    ]


def _split_at(a: Any, cuts: Any, axis: int, end: int) -> Any:
    count = len(cuts)

    def piece(k: int) -> Any:
        start = int(cuts[k - 1]) if k > 0 else 0
        stop = int(cuts[k]) if k < count else end
        return _piece(a, axis, start, stop)

    return [piece(k) for k in range(count + 1)]


def _split(ary: Any, where: Any, axis: Any, must_be_equal: bool) -> Any:
    a = as_array(ary)
    if not -a.ndim <= axis < a.ndim:
        raise IndexError("tuple index out of range")
    # NumPy takes the length of a list, whatever the axis.
    end = len(a) if isinstance(ary, (list, tuple)) else a.shape[axis]
    if not is_number(where):
        cuts = as_int_array(where)
        return static_axis(axis, a.ndim, lambda axis: _split_at(a, cuts, axis, end))
    if must_be_equal and ary.shape[axis] % where != 0:
        raise ValueError("array split does not result in an equal division")
    return static_axis(axis, a.ndim, lambda axis: _split_evenly(a, int(where), axis, end))


def array_split(ary: Any, indices_or_sections: Any, axis: Any = 0) -> Any:
    return _split(ary, indices_or_sections, axis, False)


def split(ary: Any, indices_or_sections: Any, axis: Any = 0) -> Any:
    return _split(ary, indices_or_sections, axis, True)


def hsplit(ary: Any, indices_or_sections: Any) -> Any:
    return split(ary, indices_or_sections, 1 if ary.ndim > 1 else 0)


def vsplit(ary: Any, indices_or_sections: Any) -> Any:
    if np.ndim(ary) < 2:
        wrong_type("vsplit only works on arrays of 2 or more dimensions")
    return split(ary, indices_or_sections, 0)
