"""Householder reflections, with LAPACK's signs, and the QR factorisation."""

from typing import Any, NamedTuple

import numpy as np
from xvmlib.numpy.dtypes import cast

from xvmlib.machine import refuse, routine
from xvmlib.numpy.linalg.matrices import (
    as_matrices,
    binary_scale,
    identities,
    squared_magnitude,
    stacked,
    unstacked,
)
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["qr"]


class QRResult(NamedTuple):
    Q: Any
    R: Any


@routine
def make_reflection(x: Any) -> tuple[Any, Any]:
    """Overwrites `x` with `v`, which starts with 1, and gives `tau` and the real `beta`.

    The adjoint of `I - tau v v*` takes `x` to `(beta, 0, …, 0)`.
    """
    head = x[0]
    x[0] = 1
    largest = np.float64(abs(head.imag))
    for i in range(1, x.size):
        largest = np.maximum(largest, abs(x[i]))
    if largest == 0:
        return cast(0, x.dtype), head.real
    scale = binary_scale(np.maximum(largest, abs(head)))
    squares = squared_magnitude(head / scale)
    for i in range(1, x.size):
        squares += squared_magnitude(x[i] / scale)
    beta = -np.copysign(scale * np.sqrt(squares), head.real)
    for i in range(1, x.size):
        x[i] /= head - beta
    return (beta - head) / beta, beta


@routine
def reflect(v: Any, tau: Any, a: Any) -> None:
    """Multiplies `a` by `I - tau v v*` from the left."""
    if tau == 0:
        return
    projections = (np.conj(v) @ a) * tau
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            a[i, j] -= v[i] * projections[j]


@routine
def _triangularise(matrices: Any, columns: int) -> Any:
    """Overwrites each matrix with its R, and gives so many columns of each Q."""
    count, m, n = matrices.shape
    bases = identities(count, m, columns, matrices.dtype)
    steps = min(m, n)
    taus, diagonal = np.zeros(steps, matrices.dtype), np.zeros(steps)
    for s in range(count):
        a = matrices[s]
        for k in range(steps):
            taus[k], diagonal[k] = make_reflection(a[k:, k])
            reflect(a[k:, k], np.conj(taus[k]), a[k:, k + 1 :])
        for k in range(steps - 1, -1, -1):
            reflect(a[k:, k], taus[k], bases[s, k:, k:])
            a[k:, k] = 0
            a[k, k] = diagonal[k]
    return bases


def qr(a: Any, mode: str = "reduced") -> Any:
    if mode not in ("reduced", "complete", "r"):
        refuse("this mode of `qr` is not supported", "use 'reduced', 'complete' or 'r'")
    a = as_matrices(a)
    dtype, work = float_or_double(a.dtype), stacked(a, a.dtype)
    size = a.shape[-2] if mode == "complete" else min(a.shape[-2], a.shape[-1])
    bases = _triangularise(work, 0 if mode == "r" else size)
    r = unstacked(work[:, :size].copy(), a, dtype)
    return r if mode == "r" else QRResult(unstacked(bases, a, dtype), r)
