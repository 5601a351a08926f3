"""`numpy.testing`. The messages are shorter than NumPy's."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray

__all__ = ["assert_allclose", "assert_array_equal"]


def _check(actual: Any, desired: Any, agree: Any, complaint: str) -> None:
    x, y = asarray(actual), asarray(desired)
    if x.ndim > 0 and y.ndim > 0 and x.shape != y.shape:
        raise AssertionError(f"{complaint} (shapes {x.shape}, {y.shape} mismatch)")
    agreeing = agree(x, y)
    if not np.all(agreeing):
        count = np.count_nonzero(~agreeing)
        raise AssertionError(f"{complaint} Mismatched elements: {count} / {agreeing.size}")


def assert_allclose(
    actual: Any,
    desired: Any,
    rtol: Any = 1e-07,
    atol: Any = 0,
    equal_nan: Any = True,
    err_msg: str = "",
) -> None:
    complaint = f"Not equal to tolerance rtol={rtol:g}, atol={atol:g} {err_msg}"
    _check(actual, desired, lambda x, y: np.isclose(x, y, rtol, atol, equal_nan), complaint)


def assert_array_equal(actual: Any, desired: Any, err_msg: str = "") -> None:
    complaint = f"Arrays are not equal {err_msg}"
    _check(actual, desired, lambda x, y: (x == y) | np.isnan(x) & np.isnan(y), complaint)
