"""Solutions, inverses and determinants by LU factorisation, and Cholesky's factorisation.

Loops do the work within a *panel* of a few rows or columns, and matrix products do all the rest. The order is that of
halving recursively: when `done` are finished, the last `done & -done` of them update as many that follow.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import result_type
from xvmlib.numpy.elementwise import stretched
from xvmlib.numpy.kernels import block, spans
from xvmlib.numpy.multiplying import multiply_into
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
from xvmlib.numpy.shaping.arguments import as_int, copied
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["cholesky", "det", "inv", "matrix_power", "slogdet", "solve"]

_LEAST_NORMAL = 2.0**-1022
# A power of two.
_PANEL = 8
# Cholesky's updates go by strips of this width, which leaves out most of the upper triangle.
_STRIP = 128


class SlogdetResult(NamedTuple):
    sign: Any
    logabsdet: Any


def _pivot_size(x: Any) -> Any:
    return abs(x.real) + abs(x.imag) if x.dtype.kind == "c" else abs(x)


def _swap_rows(a: Any, i: int, k: int) -> None:
    for j in range(a.shape[1]):
        held = a.at((i, j))
        a.set_at((i, j), a.at((k, j)))
        a.set_at((k, j), held)


def _row_times_column(a: Any, i: int, b: Any, j: int, start: int, stop: int) -> Any:
    return sum_of_products(start, stop, lambda k: a.at((i, k)), lambda k: b.at((k, j)), a.dtype)


def _next_update(done: int, n: int) -> tuple[int, int]:
    """How many finished lines update others now, and how many others."""
    depth = done & -done
    return depth, min(depth, n - done)


def _subtract_product(target: Any, a: Any, b: Any) -> None:
    multiply_into(target, a, b, "SubtractProduct")


@routine
def _substitute(a: Any, b: Any, triangle: str) -> None:
    """Solves for `b` in place. The "lower" triangle of `a` has ones on its diagonal, and the "upper" has its own."""
    n, columns = b.shape

    def first_row(start: int, count: int) -> int:
        return start if triangle == "lower" else n - start - count

    def solve_row(i: int, low: int, high: int) -> None:
        """From the rows `low` up to `high`, which are solved."""
        pivot = a.at((i, i))
        # Complex division is slow.
        reciprocal = 1 / pivot
        for j in range(columns):
            x = b.at((i, j)) - _row_times_column(a, i, b, j, low, high)
            b.set_at((i, j), x if triangle == "lower" else x * reciprocal if a.dtype.kind == "c" else x / pivot)

    # With few columns, small products cost more than they save.
    for start, count in spans(n, _PANEL if columns > 4 * _PANEL else 2 * _PANEL if columns > 2 else 8 * _PANEL):
        for solved in range(count):
            low = first_row(start, solved)
            solve_row(first_row(start + solved, 1), low, low + solved)
        done = start + count
        if done < n:
            depth, height = _next_update(done, n)
            top, left = first_row(done, height), first_row(done - depth, depth)
            _subtract_product(
                block(b, top, 0, height, columns), block(a, top, left, height, depth), block(b, left, 0, depth, columns)
            )


def _factorise_panel(a: Any, b: Any, start: int, stop: int) -> int:
    """Crout's method, for these columns."""
    n, sign = len(a), 1

    def eliminated(i: int, j: int, k: int) -> Any:
        return a.at((i, j)) - _row_times_column(a, i, a, j, start, k)

    for k in range(start, stop):
        best, largest = k, np.float64(0)
        for i in range(k, n):
            x = eliminated(i, k, k)
            a.set_at((i, k), x)
            if i == k or _pivot_size(x) > largest:
                best, largest = i, _pivot_size(x)
        pivot = a.at((best, k))
        if pivot == 0:
            return 0
        if best != k:
            _swap_rows(a, k, best)
            _swap_rows(b, k, best)
            sign = -sign
        # LAPACK multiplies by the reciprocal, which decides whether a later pivot is exactly 0.
        reciprocal, is_normal = 1 / pivot, largest >= _LEAST_NORMAL
        for i in range(k + 1, n):
            a.set_at((i, k), a.at((i, k)) * reciprocal if is_normal else a.at((i, k)) / pivot)
        for j in range(k + 1, stop):
            a.set_at((k, j), eliminated(k, j, k))
    return sign


@routine
def _factorise(a: Any, b: Any) -> int:
    """LU in place, with row exchanges that are also made in `b`.

    Gives the sign of the permutation, or 0 if the matrix is singular.
    """
    n, sign = len(a), 1
    for start, count in spans(n, _PANEL):
        done = start + count
        sign *= _factorise_panel(a, b, start, done)
        if sign == 0 or done == n:
            break
        depth, width = _next_update(done, n)
        first = done - depth
        upper = block(a, first, done, depth, width)
        _substitute(block(a, first, first, depth, depth), upper, "lower")
        _subtract_product(block(a, done, done, n - done, width), block(a, done, first, n - done, depth), upper)
    return sign


def _solve_in_place(matrices: Any, sides: Any) -> None:
    for s in range(len(matrices)):
        a, b = matrices[s], sides[s]
        if _factorise(a, b) == 0:
            raise LinAlgError("Singular matrix")
        _substitute(a, b, "lower")
        _substitute(a, b, "upper")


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


def _cholesky_panel(a: Any, start: int, stop: int) -> None:
    def eliminated(i: int, j: int) -> Any:
        products = sum_of_products(start, j, lambda k: a.at((i, k)), lambda k: np.conj(a.at((j, k))), a.dtype)
        return a.at((i, j)) - products

    for j in range(start, stop):
        square = eliminated(j, j).real
        if square <= 0:
            raise LinAlgError("Matrix is not positive definite")
        root = np.sqrt(square)
        a.set_at((j, j), root)
        for i in range(j + 1, len(a)):
            a.set_at((i, j), eliminated(i, j) / root)
        a[j, j + 1 :] = 0


@routine
def _cholesky_in_place(matrices: Any) -> None:
    for a in matrices:
        n = len(a)
        for start, count in spans(n, _PANEL):
            done = start + count
            _cholesky_panel(a, start, done)
            depth, columns = _next_update(done, n)
            for offset, width in spans(columns, _STRIP):
                top = done + offset
                lower = block(a, top, done - depth, n - top, depth)
                mirrored = np.conj(lower[:width]) if a.dtype.kind == "c" else lower[:width]
                _subtract_product(block(a, top, top, n - top, width), lower, mirrored.T)


def cholesky(a: Any, *, upper: bool = False) -> Any:
    a = as_squares(a)
    if upper:
        return copied(np.swapaxes(cholesky(np.swapaxes(a, -1, -2)), -1, -2))
    work = stacked(a, a.dtype)
    _cholesky_in_place(work)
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
