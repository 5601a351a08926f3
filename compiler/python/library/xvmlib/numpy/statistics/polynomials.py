"""Polynomials, whose coefficients start with that of the highest power."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray

from xvmlib.machine import record, refuse, make, wrapping, wrong_type
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.searching.locating import as_vector
from xvmlib.numpy.shaping.arguments import as_int

__all__ = ["poly1d", "polyadd", "polyder", "polyint", "polymul", "polysub", "polyval", "vander"]


def _coefficients(p: Any) -> Any:
    if np.ndim(p) != 1:
        refuse("a polynomial is a vector of coefficients in xvm", "make one call for each column")
    return asarray(p)


def polyval(p: Any, x: Any) -> Any:
    p, x = p.coeffs if isinstance(p, poly1d) else _coefficients(p), asarray(x)
    dtype = result_type(p.dtype, x.dtype)
    if x.ndim == 0:
        y = cast(0, dtype)
        with wrapping():
            for k in range(len(p)):
                y = y * x + p.at((k,))
        return y
    y = np.zeros_like(x, dtype)
    for k in range(len(p)):
        y[...] = y * x + p.at((k,))
    return y


def _aligned(a1: Any, a2: Any) -> tuple[Any, Any]:
    """With zeros in front of the shorter."""
    first, second = _coefficients(a1), _coefficients(a2)
    length = max(len(first), len(second))
    return np.pad(first, (length - len(first), 0)), np.pad(second, (length - len(second), 0))


def polyadd(a1: Any, a2: Any) -> Any:
    return np.add(*_aligned(a1, a2))


def polysub(a1: Any, a2: Any) -> Any:
    return np.subtract(*_aligned(a1, a2))


def polymul(a1: Any, a2: Any) -> Any:
    return np.convolve(poly1d(a1).coeffs, poly1d(a2).coeffs)


def polyder(p: Any, m: Any = 1) -> Any:
    if isinstance(p, poly1d):
        return poly1d(polyder(p.coeffs, m))
    if m < 0:
        raise ValueError("Order of derivative must be positive (see polyint)")
    result = _coefficients(p)
    for _ in range(int(m)):
        result = result[:-1] * np.arange(len(result) - 1, 0, -1)
    return result


def polyint(p: Any, m: Any = 1) -> Any:
    if isinstance(p, poly1d):
        return poly1d(polyint(p.coeffs, m))
    if m < 0:
        raise ValueError("Order of integral must be positive (see polyder)")
    result = _coefficients(p)
    for _ in range(int(m)):
        result = np.append(result / np.arange(len(result), 0, -1), 0.0)
    return result


def vander(x: Any, N: Any = None, increasing: Any = False) -> Any:
    x = as_vector(x)
    count = len(x) if N is None else as_int(N)
    result = np.ones((len(x), count), result_type(x.dtype, np.int64))
    powers = result if increasing else result[:, ::-1]
    for k in range(1, count):
        powers[:, k] = powers[:, k - 1] * x if k > 1 else x
    return result


@record
class poly1d:
    coeffs: Any

    def __new__(cls, c_or_r: Any) -> Any:
        given = np.atleast_1d(c_or_r)
        if given.ndim > 1:
            wrong_type("Polynomial must be 1d only.")
        trimmed = np.trim_zeros(given, "f")
        return make(cls, trimmed if trimmed.size > 0 else new_array((1,), given.dtype))

    @property
    def c(self) -> Any:
        return self.coeffs

    @property
    def order(self) -> int:
        return len(self.coeffs) - 1

    def __call__(self, val: Any) -> Any:
        return polyval(self.coeffs, val)

    def deriv(self, m: Any = 1) -> Any:
        return polyder(self, m)

    def integ(self, m: Any = 1) -> Any:
        return polyint(self, m)

    def __eq__(self, other: Any) -> Any:
        refuse("polynomials cannot be compared in xvm", "compare their `coeffs`")

    def __show__(self, is_repr: bool) -> None:
        refuse("a polynomial cannot be printed in xvm", "print its `coeffs`")
