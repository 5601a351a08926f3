"""Eigenvalues and eigenvectors of symmetric and Hermitian matrices."""

from typing import Any, NamedTuple

import numpy as np

from xvmlib.machine import refuse, routine, wrong_type
from xvmlib.numpy.linalg.matrices import as_squares, real_type, stacked, unstacked
from xvmlib.numpy.linalg.reflections import make_reflection, reflect
from xvmlib.numpy.linalg.tridiagonal import diagonalise, orient_as_if_divided
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["eig", "eigh", "eigvals", "eigvalsh"]


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


@routine
def _tridiagonalise(a: Any, diagonal: Any, beside: Any) -> Any:
    """Reduces the lower triangle. The reflections are left in the rows, and their taus given."""
    n = len(a)
    for i in range(n):
        a[i, i] = a[i, i].real
        for j in range(i):
            a[j, i] = np.conj(a[i, j])
    taus = np.zeros(n, a.dtype)
    for k in range(n - 1):
        v, rest = a[k, k + 1 :], a[k + 1 :, k + 1 :]
        for i in range(v.size):
            v[i] = a[k + 1 + i, k]
        tau, beside[k] = make_reflection(v)
        taus[k] = tau
        if tau != 0:
            w = (rest @ v) * tau
            w -= (0.5 * tau * np.vdot(w, v)) * v
            for i in range(v.size):
                for j in range(v.size):
                    rest[i, j] -= v[i] * np.conj(w[j]) + w[i] * np.conj(v[j])
    for k in range(n):
        diagonal[k] = a[k, k].real
    return taus


def _reduced(a: Any, step: int) -> tuple[Any, Any, Any]:
    """LAPACK reduces an upper triangle as the lower one of the matrix in reverse order."""
    diagonal, beside = np.zeros(len(a)), np.zeros(max(len(a) - 1, 0))
    return diagonal, beside, _tridiagonalise(a[::step, ::step], diagonal[::step], beside[::step])


@routine
def _eigenvalues(matrices: Any, step: int) -> Any:
    values = np.zeros(matrices.shape[:2])
    for s in range(len(matrices)):
        diagonal, beside, _ = _reduced(matrices[s], step)
        diagonalise(diagonal, beside, np.zeros((diagonal.size, 0)))
        values[s] = diagonal
    return values


@routine
def _eigenpairs(matrices: Any, step: int) -> tuple[Any, Any]:
    count, n, _ = matrices.shape
    values, vectors = np.zeros((count, n)), np.zeros((count, n, n), matrices.dtype)
    for s in range(count):
        diagonal, beside, taus = _reduced(matrices[s], step)
        values[s] = diagonal
        rows = np.eye(n)
        diagonalise(values[s], beside.copy(), rows)
        orient_as_if_divided(diagonal, beside, rows)
        vectors[s] = rows.T
        reflections, columns = matrices[s, ::step, ::step], vectors[s, ::step]
        for k in range(n - 2, -1, -1):
            reflect(reflections[k, k + 1 :], taus[k], columns[k + 1 :])
    return values, vectors


def _step(triangle: str) -> int:
    if triangle not in ("L", "U", "l", "u"):
        wrong_type("UPLO argument must be 'L' or 'U'")
    return 1 if triangle in ("L", "l") else -1


def eigh(a: Any, UPLO: str = "L") -> EighResult:
    a = as_squares(a)
    values, vectors = _eigenpairs(stacked(a, a.dtype), _step(UPLO))
    return EighResult(
        unstacked(values, a, real_type(a.dtype)), unstacked(vectors, a, float_or_double(a.dtype))
    )


def eigvalsh(a: Any, UPLO: str = "L") -> Any:
    a = as_squares(a)
    return unstacked(_eigenvalues(stacked(a, a.dtype), _step(UPLO)), a, real_type(a.dtype))


def eig(a: Any) -> Any:
    refuse("`eig` is not supported", "use `eigh` for a symmetric or Hermitian matrix")


def eigvals(a: Any) -> Any:
    refuse("`eigvals` is not supported", "use `eigvalsh` for a symmetric or Hermitian matrix")
