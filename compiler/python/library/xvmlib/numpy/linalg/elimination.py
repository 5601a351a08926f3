"""Solutions, inverses and determinants by LU factorisation, and Cholesky's factorisation."""

import math
from typing import Any, NamedTuple

import numpy as np
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import result_type
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.shapes import broadcast_shapes, size_of

from xvmlib.machine import is_constant, routine, wrong_type
from xvmlib.numpy.linalg.matrices import (
    LinAlgError,
    as_squares,
    identities,
    real_type,
    stacked,
    unstacked,
)
from xvmlib.numpy.products import sum_of_products
from xvmlib.numpy.shaping.arguments import as_int
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["cholesky", "det", "inv", "matrix_power", "slogdet", "solve"]

_LEAST_NORMAL = 2.0**-1022


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def _pivot_size(x: Any) -> Any:
    return abs(x.real) + abs(x.imag) if x.dtype.kind == "c" else abs(x)


def _swap_rows(a: Any, i: int, k: int) -> None:
    for j in range(a.shape[1]):
        a[i, j], a[k, j] = a[k, j], a[i, j]


def _row_times_column(a: Any, i: int, b: Any, j: int, start: int, stop: int) -> Any:
    return sum_of_products(start, stop, lambda k: a.at((i, k)), lambda k: b.at((k, j)), a.dtype)


@routine
def _factorise(a: Any, b: Any) -> int:
    """Crout's LU in place, with row exchanges that are also made in `b`.

    Gives the sign of the permutation, or 0 if the matrix is singular.
    """
    n, sign = len(a), 1
    for k in range(n):
        for i in range(k, n):
            a[i, k] -= _row_times_column(a, i, a, k, 0, k)
        best = k
        for i in range(k + 1, n):
            if _pivot_size(a[i, k]) > _pivot_size(a[best, k]):
                best = i
        pivot = a[best, k]
        if pivot == 0:
            return 0
        if best != k:
            _swap_rows(a, k, best)
            _swap_rows(b, k, best)
            sign = -sign
        # LAPACK multiplies by the reciprocal, which decides whether a later pivot is exactly 0.
        reciprocal, is_normal = 1 / pivot, _pivot_size(pivot) >= _LEAST_NORMAL
        for i in range(k + 1, n):
            a[i, k] = a[i, k] * reciprocal if is_normal else a[i, k] / pivot
        for j in range(k + 1, n):
            a[k, j] -= _row_times_column(a, k, a, j, 0, k)
    return sign


@routine
def _solve_in_place(matrices: Any, sides: Any) -> None:
    for s in range(len(matrices)):
        a, b = matrices[s], sides[s]
        if _factorise(a, b) == 0:
            raise LinAlgError("Singular matrix")
        n, columns = b.shape
        for i in range(n):
            for j in range(columns):
                b[i, j] -= _row_times_column(a, i, b, j, 0, i)
        for i in range(n - 1, -1, -1):
            for j in range(columns):
                b[i, j] = (b[i, j] - _row_times_column(a, i, b, j, i + 1, n)) / a[i, i]


def solve(a: Any, b: Any) -> Any:
    a, b = as_squares(a), asarray(b)
    if b.ndim == 0:
        wrong_type("solve: Input operand 1 does not have enough dimensions")
    sides = b[:, None] if b.ndim == 1 else b
    if sides.shape[-2] != a.shape[-1]:
        name, signature = ("solve1", "(m)->(m)") if b.ndim == 1 else ("solve", "(m,n)->(m,n)")
        raise ValueError(
            f"{name}: Input operand 1 has a mismatch in its core dimension 0, with gufunc "
            f"signature (m,m),{signature} (size {sides.shape[-2]} is different from {a.shape[-1]})"
        )
    dtype = result_type(float_or_double(a.dtype), float_or_double(b.dtype))
    stacks = broadcast_shapes(a.shape[:-2], b.shape[:-2])
    a = stretched(a, stacks + a.shape[-2:])
    solutions = stacked(stretched(sides, stacks + sides.shape[-2:]), dtype)
    _solve_in_place(stacked(a, dtype), solutions)
    return unstacked(solutions[:, :, 0] if b.ndim == 1 else solutions, a, dtype)


def inv(a: Any) -> Any:
    a = as_squares(a)
    work = stacked(a, a.dtype)
    inverses = identities(len(work), a.shape[-1], a.shape[-1], work.dtype)
    _solve_in_place(work, inverses)
    return unstacked(inverses, a, float_or_double(a.dtype))


@routine
def _log_determinants(matrices: Any) -> tuple[Any, Any]:
    signs, logarithms = np.zeros(len(matrices), matrices.dtype), np.zeros(len(matrices))
    for s in range(len(matrices)):
        a = matrices[s]
        signs[s] = _factorise(a, a[:, :0])
        if signs[s] == 0:
            logarithms[s] = -math.inf
            continue
        for i in range(len(a)):
            size = abs(a[i, i])
            signs[s] *= a[i, i] / size if a.dtype.kind == "c" else -1.0 if a[i, i] < 0 else 1.0
            logarithms[s] += np.log(size)
    return signs, logarithms


def slogdet(a: Any) -> SlogdetResult:
    a = as_squares(a)
    signs, logarithms = _log_determinants(stacked(a, a.dtype))
    return SlogdetResult(
        unstacked(signs, a, float_or_double(a.dtype)), unstacked(logarithms, a, real_type(a.dtype))
    )


def det(a: Any) -> Any:
    a = as_squares(a)
    # NumPy also goes by way of the logarithm, which shows in the last digits.
    signs, logarithms = _log_determinants(stacked(a, a.dtype))
    return unstacked(signs * np.exp(logarithms), a, float_or_double(a.dtype))


def _rows_product(a: Any, i: int, j: int) -> Any:
    return sum_of_products(0, j, lambda k: a.at((i, k)), lambda k: np.conj(a.at((j, k))), a.dtype)


@routine
def _cholesky_in_place(matrices: Any) -> None:
    for a in matrices:
        for j in range(len(a)):
            for i in range(j, len(a)):
                a[i, j] -= _rows_product(a, i, j)
            if a[j, j].real <= 0:
                raise LinAlgError("Matrix is not positive definite")
            root = np.sqrt(a[j, j].real)
            a[j, j] = root
            for i in range(j + 1, len(a)):
                a[i, j] /= root
                a[j, i] = 0


def cholesky(a: Any, *, upper: bool = False) -> Any:
    a = as_squares(a)
    work = stacked(a, a.dtype)
    _cholesky_in_place(np.swapaxes(work, 1, 2) if upper else work)
    return unstacked(work, a, float_or_double(a.dtype))


def matrix_power(a: Any, n: int) -> Any:
    a = as_squares(a)
    n = as_int(n)
    if a.dtype.kind in "fc" or is_constant(n):
        return _power(inv(a) if n < 0 else a, abs(n))
    if n < 0:
        raise ValueError("a negative power of a matrix of ints holds floats, so convert it first")
    return _power(a, n)


@routine
def _power(a: Any, n: int) -> Any:
    if n == 0:
        return unstacked(
            identities(size_of(a.shape[:-2]), a.shape[-1], a.shape[-1], a.dtype), a, a.dtype
        )
    while n % 2 == 0:
        a, n = a @ a, n // 2
    result = a
    while n > 1:
        a, n = a @ a, n // 2
        if n % 2 == 1:
            result = result @ a
    return result
