"""Singular values by one-sided Jacobi rotations, and the least squares that rest on them."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import cast, result_type

from xvmlib.machine import refuse, routine, wrong_type
from xvmlib.numpy.linalg.matrices import (
    LinAlgError,
    as_matrices,
    binary_scale,
    epsilon,
    real_type,
    squared_magnitude,
    stacked,
    unstacked,
    working_type,
)
from xvmlib.numpy.shaping.arguments import copied
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["lstsq", "matrix_rank", "pinv", "svd", "svdvals"]

_EPSILON = 2.0**-52
_MOST_SWEEPS = 60
# A row whose squares sum to less than this, after scaling, counts as zero.
_NEGLIGIBLE = 1e-280


def _rotate(rows: Any, p: int, q: int, c: Any, s: Any) -> None:
    for j in range(rows.shape[1]):
        x, y = rows[p, j], rows[q, j]
        rows[p, j], rows[q, j] = c * x - s * y, np.conj(s) * x + c * y


def _orthogonalise_pair(rows: Any, rotations: Any, p: int, q: int) -> bool:
    """Whether the two rows needed a rotation."""
    first, second, mixed = np.float64(0), np.float64(0), cast(0, rows.dtype)
    for j in range(rows.shape[1]):
        x, y = rows[p, j], rows[q, j]
        first += squared_magnitude(x)
        second += squared_magnitude(y)
        mixed += x * np.conj(y)
    noise = _EPSILON * np.sqrt(rows.shape[1] * first) * np.sqrt(second)
    if abs(mixed) <= noise or min(first, second) < _NEGLIGIBLE:
        return False
    cotangent = (second - first) / (2 * abs(mixed))
    tangent = np.copysign(1.0, cotangent) / (abs(cotangent) + np.hypot(cotangent, 1.0))
    c = 1 / np.hypot(tangent, 1.0)
    s = c * tangent * (mixed / abs(mixed))
    _rotate(rows, p, q, c, s)
    _rotate(rotations, p, q, c, s)
    return True


@routine
def _orthonormalise(rows: Any, rotations: Any) -> Any:
    """Rotates the rows of a wide matrix until they are orthogonal, and gives their lengths."""
    count, length = rows.shape
    largest = np.float64(0)
    for p in range(count):
        for j in range(length):
            largest = np.maximum(largest, abs(rows[p, j]))
    if not np.isfinite(largest):
        raise LinAlgError("SVD did not converge")
    scale = binary_scale(largest)
    rows /= scale
    for _ in range(_MOST_SWEEPS):
        has_changed = False
        for p in range(count):
            for q in range(p + 1, count):
                has_changed |= _orthogonalise_pair(rows, rotations, p, q)
        if not has_changed:
            break
    values = np.zeros(count)
    for p in range(count):
        squares = np.vdot(rows[p], rows[p]).real
        if squares >= _NEGLIGIBLE:
            rows[p] /= np.sqrt(squares)
            values[p] = scale * np.sqrt(squares)
    return values


def _wide_copy(a: Any) -> Any:
    return copied(a.T if a.shape[0] > a.shape[1] else a)


def _falling(values: Any) -> Any:
    return np.sort(values)[::-1].copy()


@routine
def _singular_values(matrices: Any) -> Any:
    count, m, n = matrices.shape
    values = np.zeros((count, min(m, n)))
    for s in range(count):
        rows = _wide_copy(matrices[s])
        values[s] = _falling(_orthonormalise(rows, rows[:, :0]))
    return values


@routine
def _inverse_factors(a: Any, cutoff: float) -> tuple[Any, Any, Any, int]:
    """Two matrices whose product is the pseudo-inverse, the singular values, and the rank."""
    rows = _wide_copy(a)
    rotations = np.eye(len(rows), dtype=a.dtype)
    values = _orthonormalise(rows, rotations)
    ordered, rank = _falling(values), 0
    for p in range(values.size):
        is_kept = bool(values[p] > cutoff * ordered[0])
        rotations[p] *= 1 / values[p] if is_kept else 0.0
        rank += int(is_kept)
    rows = np.conj(rows)
    if a.shape[0] > a.shape[1]:
        return rotations.T, rows, ordered, rank
    return rows.T, rotations, ordered, rank


def svdvals(x: Any) -> Any:
    a = as_matrices(x)
    return unstacked(_singular_values(stacked(a, a.dtype)), a, real_type(a.dtype))


def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    if compute_uv:
        refuse(
            "singular vectors are not supported",
            "pass `compute_uv=False`, or use `lstsq`, `pinv` or `eigh`",
        )
    return svdvals(a)


def matrix_rank(A: Any, tol: Any = None) -> Any:
    a = asarray(A)
    if a.ndim < 2:
        return int(np.any(a != 0))
    values = svdvals(a)
    if tol is None:
        tol = values[..., :1] * (max(a.shape[-2], a.shape[-1]) * epsilon(values.dtype))
    elif asarray(tol).ndim > 0:
        tol = asarray(tol)[..., None]
    return np.sum(values > asarray(tol), axis=-1)


def pinv(a: Any, rcond: Any = None) -> Any:
    a = as_matrices(a)
    if a.dtype.kind not in "fc" and a.size == 0:
        raise ValueError("the result for this empty array has another type in NumPy; pass floats")
    work = stacked(a, a.dtype)
    inverses = np.zeros((len(work), a.shape[-1], a.shape[-2]), work.dtype)
    for s in range(len(work)):
        left, right, _, _ = _inverse_factors(work[s], 1e-15 if rcond is None else float(rcond))
        inverses[s] = left @ right
    return unstacked(inverses, a, float_or_double(a.dtype))


@routine
def _least_squares(a: Any, b: Any, cutoff: float) -> tuple[Any, Any, Any, int]:
    m, n = a.shape
    if len(b) != m:
        raise LinAlgError("Incompatible dimensions")
    left, right, values, rank = _inverse_factors(a, cutoff if 0 < cutoff < 1 else _EPSILON / 2)
    solution = left @ (right @ b)
    residuals = np.zeros(b.shape[1] if rank == n and m > n else 0)
    errors = b - a @ solution
    for i in range(m):
        for j in range(residuals.size):
            residuals[j] += squared_magnitude(errors[i, j])
    return solution, residuals, values, rank


def lstsq(a: Any, b: Any, rcond: Any = None) -> tuple[Any, Any, Any, Any]:
    a, b = asarray(a), asarray(b)
    if a.ndim != 2 or b.ndim not in (1, 2):
        wrong_type("`lstsq` takes a matrix, and a vector or a matrix")
    dtype = result_type(float_or_double(a.dtype), float_or_double(b.dtype))
    solution, residuals, values, rank = _least_squares(
        asarray(a, working_type(dtype)),
        asarray(b[:, None] if b.ndim == 1 else b, working_type(dtype)),
        _EPSILON * max(a.shape) if rcond is None else float(rcond),
    )
    return (
        asarray(solution[:, 0] if b.ndim == 1 else solution, dtype),
        asarray(residuals, real_type(dtype)),
        np.int32(rank),
        asarray(values, real_type(dtype)),
    )
