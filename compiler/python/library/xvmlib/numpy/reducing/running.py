"""Running sums and products."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.layouts import new_like
from xvmlib.numpy.shapes import indexes, static_axis

from xvmlib.machine import lazy
from xvmlib.numpy.reducing.axes import delivered
from xvmlib.numpy.reducing.sums import plus, times, total_type, without_nan

__all__ = ["cumprod", "cumsum", "nancumprod", "nancumsum"]


@lazy
def running(a: Any, axis: Any, dtype: Any, step: Any) -> Any:
    """Each `step(so_far, x)` along an axis, from its first element."""

    def along(axis: int) -> Any:
        out = new_like(a, dtype, False)
        if out.size == 0:
            return out
        length = a.shape[axis]
        for outer in indexes(a.shape[:axis]):
            if axis == a.ndim - 1:
                so_far = cast(a.at(outer + (0,)), dtype)
                out.set_at(outer + (0,), so_far)
                for k in range(1, length):
                    so_far = step(so_far, cast(a.at(outer + (k,)), dtype))
                    out.set_at(outer + (k,), so_far)
            else:
                for k in range(length):
                    for inner in indexes(a.shape[axis + 1 :]):
                        x = cast(a.at(outer + (k,) + inner), dtype)
                        if k > 0:
                            x = step(out.at(outer + (k - 1,) + inner), x)
                        out.set_at(outer + (k,) + inner, x)
        return out

    return static_axis(axis, a.ndim, along)


@lazy
def _cumulative(a: Any, axis: Any, dtype: Any, step: Any) -> Any:
    a = operand(a)
    if a.ndim == 0 or (a.ndim > 1 and axis is None):
        a = np.ravel(a)
    return running(a, 0 if axis is None else axis, total_type(a.dtype, dtype), step)


@lazy
def cumsum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return delivered(_cumulative(a, axis, dtype, plus), out)


@lazy
def cumprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return delivered(_cumulative(a, axis, dtype, times), out)


@lazy
def nancumsum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return delivered(_cumulative(without_nan(a, 0), axis, dtype, plus), out)


@lazy
def nancumprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
    return delivered(_cumulative(without_nan(a, 1), axis, dtype, times), out)
