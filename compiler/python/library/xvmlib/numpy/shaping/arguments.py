"""What the functions that make and shape arrays share: their arguments, views and copies."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import is_contiguous, new_array, view
from xvmlib.numpy.assigning import copy_elements
from xvmlib.numpy.converting import array, asarray
from xvmlib.numpy.dtypes import has_no_axes, result_type
from xvmlib.numpy.layouts import is_last_innermost, laid_out
from xvmlib.numpy.shapes import replaced, static_axis, without

from xvmlib.machine import is_unrolled, lazy, refuse, type_name, wrong_type


@lazy
def is_number(x: Any) -> bool:
    return isinstance(x, (bool, int, float, complex, np.generic)) or has_no_axes(x)


@lazy
def shape_of(x: Any) -> tuple[int, ...]:
    """Of an array or a number."""
    return () if is_number(x) else x.shape


@lazy
def dtype_of(x: Any) -> Any:
    """Of an array or a number."""
    return result_type(x) if is_number(x) else x.dtype


def is_int(x: Any) -> bool:
    return isinstance(x, (int, np.integer)) or has_no_axes(x) and x.dtype.kind in "iu"


def as_int(x: Any) -> int:
    if not is_int(x):
        wrong_type("'" + type_name(x) + "' object cannot be interpreted as an integer")
    return int(x)


def as_ints(x: Any) -> tuple[int, ...]:
    """An int, or a sequence of them whose length is known."""
    if is_unrolled(x):
        return tuple(as_int(item) for item in x)
    if isinstance(x, (list, tuple, range, np.ndarray)) and not is_number(x):
        refuse("the number of these ints must be known when compiling", "write them out in a tuple")
    return (as_int(x),)


def as_int_array(x: Any) -> Any:
    """An int64 array, or an int64 for a number."""
    if is_unrolled(x) and len(x) == 0:
        return new_array((0,), np.dtype(np.int64))
    numbers = asarray(x)
    if dtype_of(numbers).kind not in "biu":
        wrong_type("these must be integers, not " + dtype_of(numbers).name)
    return asarray(numbers, np.int64)


def as_array(x: Any) -> Any:
    """For a function that needs an axis."""
    if is_number(x):
        refuse("this needs an array, not a number", "pass np.atleast_1d of it")
    return asarray(x)


def is_fortran(order: str) -> bool:
    if order not in ("C", "F"):
        refuse("the order must be 'C' or 'F'", "leave it out")
    return order == "F"


def checked_axis(axis: Any, ndim: int) -> int:
    """Counted from the front. It is a constant if `axis` is."""
    return static_axis(axis, ndim, lambda axis: axis)


def checked_axes(axes: Any, ndim: int, complaint: str = "repeated axis") -> tuple[int, ...]:
    checked = tuple(checked_axis(axis, ndim) for axis in as_ints(axes))
    for k, axis in enumerate(checked):
        if axis in checked[:k]:
            raise ValueError(complaint)
    return checked


def section(a: Any, axis: int, start: int, length: int) -> Any:
    """A view of some positions along a constant axis. They are not checked."""
    return view(a, replaced(a.shape, axis, length), a.steps, start * a.steps[axis])


def subarray(a: Any, axis: int, position: int) -> Any:
    """A view of one position along a constant axis, without that axis. It is not checked."""
    return view(a, without(a.shape, axis), without(a.steps, axis), position * a.steps[axis])


def new_resized(a: Any, shape: tuple[int, ...]) -> Any:
    """Zeros in C order, or in Fortran's if `a` is contiguous in that order only."""
    if not is_last_innermost(a) and is_contiguous(a.T) and not is_contiguous(a) and a.size > 0:
        return new_array(shape[::-1], a.dtype).T
    return new_array(shape, a.dtype)


def copied(a: Any, dtype: Any = None) -> Any:
    """In C order, whatever the order of `a`. So every `reshape` is a view of it."""
    return array(a, dtype, order="C") if a.ndim > 0 else np.array(a, dtype)


def rearranged(result: Any, steps: Any, keeps_last: bool) -> Any:
    """A new array in C order, with its elements moved to the layout of these steps."""
    if result.ndim < 2 or keeps_last and result.ndim < 3:
        return result
    out = laid_out(result, (steps,), keeps_last)
    if out.steps != result.steps:
        copy_elements(out, copied(result))
    return out
