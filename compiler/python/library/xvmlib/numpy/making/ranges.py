"""Makes evenly spaced numbers, with NumPy's own arithmetic."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray, astype
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.shapes import broadcast_shapes, indexes

from xvmlib.machine import is_constant, refuse, routine, wrapping, wrong_type
from xvmlib.numpy.shaping.arguments import as_int, dtype_of, is_number, shape_of

__all__ = ["arange", "geomspace", "linspace", "logspace"]


@routine
def _range_length(start: Any, stop: Any, step: Any) -> int:
    span = stop - start
    ratio = float(span / step)
    if math.isnan(ratio):
        raise ValueError("arange: cannot compute length")
    if abs(ratio) >= 2.0**63:
        raise ValueError("Maximum allowed size exceeded")
    if ratio == 0.0 and span != 0:
        # The quotient underflowed, and only its sign is left.
        return int(math.copysign(1.0, ratio) > 0.0)
    return max(math.ceil(ratio), 0)


@routine
def _fill_range(out: Any, start: Any, step: Any) -> None:
    """As in NumPy, the real step is the difference of the first two elements."""
    length = out.shape[0]
    if length > 0:
        out[0] = start
    if length > 1:
        out[1] = start + step
    if length > 2:
        if out.dtype.kind == "b":
            raise TypeError(
                "arange() is only supported for booleans when the result has at most length 2."
            )
        first = out.at((0,))
        with wrapping():
            delta = out.at((1,)) - first
            for i in range(2, length):
                out.set_at((i,), first + cast(i, out.dtype) * delta)


def arange(start: Any = None, stop: Any = None, step: Any = None, dtype: Any = None) -> Any:
    if start is None and stop is None:
        wrong_type("arange() requires stop to be specified")
    first = 0 if start is None or stop is None else start
    end = start if stop is None else stop
    stride = 1 if step is None else step
    if not (is_number(first) and is_number(end) and is_number(stride)):
        wrong_type("arange() takes numbers")
    common = result_type(np.int64, dtype_of(first), dtype_of(end), dtype_of(stride))
    if common.kind == "c":
        refuse("arange() of complex numbers is not supported", "use np.linspace")
    own_dtype = common if dtype is None else np.dtype(dtype)
    if own_dtype == np.int64 and isinstance(first, int) and isinstance(end, int) and step is None:
        out = new_array((max(end - first, 0),), own_dtype, False)
        with wrapping():
            for i in range(out.shape[0]):
                out.set_at((i,), np.int64(first) + i)
        return out
    out = new_array((_range_length(first, end, stride),), own_dtype)
    _fill_range(out, first, stride)
    return out


def _element(x: Any, shape: tuple[int, ...], index: tuple[int, ...], dtype: Any) -> Any:
    return cast(x if is_number(x) else stretched(x, shape).at(index), dtype)


@routine
def _fill_spaced(out: Any, start: Any, stop: Any, intervals: int) -> None:
    """Along the first axis. The ends are broadcast over the others."""
    dtype, count, rest = out.dtype, out.shape[0], out.shape[1:]
    divisor = cast(max(intervals, 1), dtype)
    has_zero_step = False
    for index in indexes(rest):
        span = _element(stop, rest, index, dtype) - _element(start, rest, index, dtype)
        has_zero_step = has_zero_step or bool(span / divisor == 0)
    for index in indexes(rest):
        first, last = _element(start, rest, index, dtype), _element(stop, rest, index, dtype)
        span = last - first
        if has_zero_step:
            # The step may have underflowed.
            for i in range(count):
                out.set_at((i,) + index, cast(i, dtype) / divisor * span + first)
        else:
            step = span / divisor
            for i in range(count):
                out.set_at((i,) + index, cast(i, dtype) * step + first)
        if 0 < intervals < count:
            out.set_at((intervals,) + index, last)


def _number_or_array(x: Any) -> Any:
    return x if is_number(x) else asarray(x)


def _finished(samples: Any, axis: Any, dtype: Any) -> Any:
    moved = samples if is_constant(axis) and axis == 0 else np.moveaxis(samples, 0, axis)
    return moved if dtype is None or moved.dtype == dtype else astype(moved, dtype)


def linspace(
    start: Any,
    stop: Any,
    num: Any = 50,
    endpoint: Any = True,
    retstep: Any = False,
    dtype: Any = None,
    axis: Any = 0,
) -> Any:
    count = as_int(num)
    if count < 0:
        raise ValueError(f"Number of samples, {count}, must be non-negative.")
    first, last = _number_or_array(start), _number_or_array(stop)
    common = result_type(first, last, 1.0)
    intervals = count - 1 if endpoint else count
    samples = new_array((count,) + broadcast_shapes(shape_of(first), shape_of(last)), common)
    _fill_spaced(samples, first, last, intervals)
    if dtype is not None and np.dtype(dtype).kind in "iu":
        np.floor(samples, out=samples)
    out = _finished(samples, axis, dtype)
    if not retstep:
        return out
    span = asarray(last, common) - asarray(first, common)
    return out, span / intervals if intervals > 0 else math.nan


def logspace(
    start: Any,
    stop: Any,
    num: Any = 50,
    endpoint: Any = True,
    base: Any = 10.0,
    dtype: Any = None,
    axis: Any = 0,
) -> Any:
    if not is_number(base):
        refuse("logspace() takes one base", "write base ** np.linspace(start, stop, num)")
    powers = np.power(base, linspace(start, stop, num, endpoint))
    return _finished(powers, axis, dtype)


def geomspace(
    start: Any, stop: Any, num: Any = 50, endpoint: Any = True, dtype: Any = None, axis: Any = 0
) -> Any:
    ends = (dtype_of(asarray(start)), dtype_of(asarray(stop)))
    common = result_type(*ends, np.dtype(float if dtype is None else dtype), 1.0)
    first, last = asarray(start, common), asarray(stop, common)
    if np.any(first == 0) or np.any(last == 0):
        raise ValueError("Geometric sequence cannot include zero")
    sign = np.sign(first)
    first, last = first / sign, last / sign
    out = logspace(np.log10(first), np.log10(last), num, endpoint)
    if num > 0:
        out[0] = first
    if num > 1 and endpoint:
        out[-1] = last
    out *= sign
    return _finished(out, axis, dtype)
