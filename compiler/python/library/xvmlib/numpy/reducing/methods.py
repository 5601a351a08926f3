"""The `reduce` and `accumulate` methods of ufuncs."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import elementwise

from xvmlib import math
from xvmlib.machine import lazy, result_of, wrong_type
from xvmlib.numpy.reducing.axes import check_not_empty, folded, gone, one_by_one, over_axes
from xvmlib.numpy.reducing.extremes import extreme_of
from xvmlib.numpy.reducing.running import running
from xvmlib.numpy.reducing.sums import total_type


def _loop_type(ufunc: Any, own: Any, dtype: Any) -> Any:
    """The type in which the ufunc can take its own result."""
    name = ufunc.name
    if name in ("add", "multiply"):
        return total_type(own, dtype)
    zero = cast(0, own if dtype is None else np.dtype(dtype))
    result = result_of(lambda: ufunc(zero, zero)).dtype
    is_comparison = result.kind == "b" and zero.dtype.kind != "b" and "logical" not in name
    if is_comparison or (dtype is not None and result != zero.dtype):
        wrong_type(f"No loop matching the specified signature was found for ufunc {name}")
    return result


def _identity(name: str) -> Any:
    if name in ("bitwise_or", "bitwise_xor", "logical_or", "logical_xor", "hypot", "gcd"):
        return 0
    if name in ("bitwise_and", "logical_and"):
        return -1
    return -math.inf if name in ("logaddexp", "logaddexp2") else None


@lazy
def ufunc_reduce(
    ufunc: Any, a: Any, axis: Any = 0, dtype: Any = None, keepdims: Any = False
) -> Any:
    a = operand(a)
    name = ufunc.name
    dtype = _loop_type(ufunc, a.dtype, dtype)
    terms = elementwise(lambda x: cast(x, dtype), a)
    if name == "add":
        return np.sum(terms, axis, dtype, keepdims=keepdims)
    if name == "multiply":
        return np.prod(terms, axis, dtype, keepdims=keepdims)
    if name in ("maximum", "minimum", "fmax", "fmin"):
        return extreme_of(terms, axis, keepdims, None, None, name)
    if _identity(name) is not None:
        return folded(terms, axis, keepdims, cast(_identity(name), dtype), ufunc)

    def result(item: Any, shape: tuple[int, ...]) -> Any:
        so_far = item((0,) * len(shape))
        for length in shape:
            for k in range(1, length):
                so_far = ufunc(so_far, item((k,) * len(shape)))
        return so_far

    @lazy
    def body(a: Any, reduced: tuple[bool, ...], keepdims: Any) -> Any:
        if len(gone(a.shape, reduced)) > 1:
            raise ValueError(
                f"reduction operation '{name}' is not reorderable, "
                "so at most one axis may be specified"
            )
        check_not_empty(a, reduced, name)
        return one_by_one(a, reduced, keepdims, dtype, result)

    return over_axes(terms, axis, keepdims, body)


@lazy
def ufunc_accumulate(ufunc: Any, a: Any, axis: Any = 0, dtype: Any = None) -> Any:
    a = operand(a)
    if a.ndim == 0:
        wrong_type("cannot accumulate on a scalar")
    return running(a, axis, _loop_type(ufunc, a.dtype, dtype), ufunc)
