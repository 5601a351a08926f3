"""The types that ufuncs compute in, and kernels made from functions of doubles."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import ufunc

from xvmlib.machine import instruction, lazy, refuse, type_name, wrong_type


def same(dtype: Any) -> Any:
    return dtype


def numeric(dtype: Any) -> Any:
    return np.dtype(np.int8) if dtype.kind == "b" else dtype


def inexact(dtype: Any) -> Any:
    """The smallest float that holds every value of the type."""
    if dtype.kind in "fc":
        return dtype
    if dtype.itemsize == 1:
        refuse(
            f"NumPy gives float16 for {dtype.name} here, and xvm has no float16",
            "convert it first, with .astype(np.float32) or .astype(np.float64)",
        )
    return np.dtype(np.float32 if dtype.itemsize == 2 else np.float64)


def float_or_double(dtype: Any) -> Any:
    return dtype if dtype.kind in "fc" else np.dtype(np.float64)


def check_kind(name: str, dtype: Any, kinds: str) -> None:
    if dtype.kind not in kinds:
        wrong_type(
            f"ufunc '{name}' not supported for the input type {dtype.name}",
            "convert it first, with .astype()",
        )


def ufunc_of(kinds: str, name: str, inputs: int, kernel: Any, loop_type: Any = same) -> Any:
    """A ufunc that takes only these kinds of dtype."""

    def checked(dtype: Any) -> Any:
        check_kind(name, dtype, kinds)
        return loop_type(dtype)

    return ufunc(name, inputs, kernel, checked)


def real_ufunc(name: str, inputs: int, function: Any) -> Any:
    """The ufunc of a function of doubles. A `float32` result is the double's, rounded."""

    def kernel(*numbers: Any) -> Any:
        return cast(function(*tuple(float(x) for x in numbers)), numbers[0].dtype)

    return float_ufunc(name, inputs, kernel)


class _FloatUfunc(ufunc):
    """Two types of int meet in the smallest float that holds each, which may not hold their common type."""

    @lazy
    def _apply(self, a: Any, b: Any, dtype: Any) -> Any:
        if dtype is None and _is_numpy_int(a) and _is_numpy_int(b):
            dtype = a.dtype if a.dtype.itemsize > b.dtype.itemsize else b.dtype
        return ufunc._apply(self, a, b, dtype)


@lazy
def _is_numpy_int(x: Any) -> bool:
    return "numpy." in type_name(x) and x.dtype.kind in "iu"


def float_ufunc(name: str, inputs: int, kernel: Any) -> Any:
    """One that computes in a real float."""
    return _FloatUfunc(name, inputs, kernel, ufunc_of("biuf", name, inputs, kernel, inexact).loop_type)


def inexact_ufunc(name: str, operation: str, of_complex: Any) -> Any:
    """The ufunc of an instruction, and of a function that extends it to complex numbers."""

    def kernel(x: Any) -> Any:
        if x.dtype.kind == "c":
            return cast(of_complex(complex(x)), x.dtype)
        return cast(instruction(operation, float(x)), x.dtype)

    return ufunc(name, 1, kernel, inexact)


@lazy
def weak_operand(x: Any) -> Any:
    """Leaves a Python number as it is, so that it takes the other operands' precision."""
    return x if type_name(x) in ("int", "float", "complex") else operand(x)


def is_nan(x: Any) -> Any:
    """Of one NumPy scalar, as a NumPy bool."""
    return x != x if x.dtype.kind in "fc" else np.False_  # noqa: PLR0124
