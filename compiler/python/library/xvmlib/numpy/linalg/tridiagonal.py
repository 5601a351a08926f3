"""Eigenvalues and eigenvectors of a symmetric tridiagonal matrix, with LAPACK's signs.

`d` is the diagonal, and `e` what lies beside it. The eigenvectors are rows.
"""

import math
from typing import Any

import numpy as np

from xvmlib.machine import routine
from xvmlib.numpy.linalg.matrices import LinAlgError

_ROUNDOFF = 2.0**-53
_SWEEPS_PER_VALUE = 30
# LAPACK divides a matrix with more rows than this.
_LARGEST_UNDIVIDED = 25


def _block_end(d: Any, e: Any, start: int) -> int:
    """The last row of the block that starts here, which a negligible `e` ends."""
    end = start
    while end < d.size - 1:
        if abs(e[end]) <= np.sqrt(abs(d[end])) * np.sqrt(abs(d[end + 1])) * _ROUNDOFF + 1e-307:
            break
        end += 1
    return end


def _rotate(rows: Any, i: int, c: Any, s: Any) -> None:
    for j in range(rows.shape[1]):
        upper, lower = rows[i, j], rows[i + 1, j]
        rows[i, j], rows[i + 1, j] = c * upper + s * lower, c * lower - s * upper


def _givens(f: Any, g: Any) -> tuple[Any, Any, Any]:
    """The cosine, which is never negative, the sine, and what `(f, g)` is rotated to."""
    if g == 0:
        return np.float64(1), np.float64(0), f
    r = -np.hypot(f, g) if f < 0 else np.hypot(f, g)
    return f / r, g / r, r


def _two_by_two(a: Any, b: Any, c: Any) -> tuple[Any, Any, Any, Any]:
    """The eigenvalues of `[[a, b], [b, c]]`, the larger in size first, and the first's vector."""
    total, gap = a + c, a - c
    root = np.hypot(gap, 2 * b)
    first = 0.5 * (total - root if total < 0 else total + root)
    large, small = (a, c) if abs(a) > abs(c) else (c, a)
    second = -first if total == 0 else (large / first) * small - (b / first) * b
    far = gap + root if gap >= 0 else gap - root
    if abs(far) > abs(2 * b):
        cotangent = -2 * b / far
        sine = 1 / np.sqrt(1 + cotangent * cotangent)
        cosine = cotangent * sine
    else:
        tangent = -far / (2 * b)
        cosine = 1 / np.sqrt(1 + tangent * tangent)
        sine = tangent * cosine
    if (total < 0) == (gap < 0):
        return first, second, -sine, cosine
    return first, second, cosine, sine


def _sweep(d: Any, e: Any, rows: Any, top: int, end: int) -> None:
    """One implicit QL step with Wilkinson's shift."""
    g = (d[top + 1] - d[top]) / (2 * e[top])
    g = d[end] - d[top] + e[top] / (g + np.copysign(np.hypot(g, 1.0), g))
    c, s, p = np.float64(1), np.float64(1), np.float64(0)
    for i in range(end - 1, top - 1, -1):
        b = c * e[i]
        c, s, r = _givens(g, s * e[i])
        if i < end - 1:
            e[i + 1] = r
        g = d[i + 1] - p
        r = (d[i] - g) * s + 2 * c * b
        p = s * r
        d[i + 1] = g + p
        g = c * r - b
        _rotate(rows, i, c, -s)
    d[top] -= p
    e[top] = g


def _converge(d: Any, e: Any, rows: Any, step: int) -> None:
    """Diagonalises one block by QL steps. In reverse order, where `step` is -1, they are QR's."""
    d, e, rows = d[::step], e[::step], rows[::step]
    top, sweeps = 0, 0
    while top < d.size:
        end = _block_end(d, e, top)
        if end < e.size:
            e[end] = 0.0
        if end == top:
            top += 1
        elif end == top + 1:
            i, k = (top, end) if step == 1 else (end, top)
            d[i], d[k], c, s = _two_by_two(d[i], e[top], d[k])
            _rotate(rows, top, c, step * s)
            top += 2
        elif sweeps == _SWEEPS_PER_VALUE * d.size:
            raise LinAlgError("Eigenvalues did not converge")
        else:
            _sweep(d, e, rows, top, end)
            sweeps += 1


@routine
def diagonalise(d: Any, e: Any, rows: Any) -> None:
    """Leaves the eigenvalues in `d`, in rising order, and rotates `rows` to match."""
    start = 0
    while start < d.size:
        end = _block_end(d, e, start)
        step = -1 if abs(d[end]) < abs(d[start]) else 1
        _converge(d[start : end + 1], e[start:end], rows[start : end + 1], step)
        start = end + 1
    for i in range(d.size - 1):
        least = i
        for k in range(i + 1, d.size):
            if d[k] < d[least]:
                least = k
        d[i], d[least] = d[least], d[i]
        for j in range(rows.shape[1]):
            rows[i, j], rows[least, j] = rows[least, j], rows[i, j]


def orient_as_if_divided(d: Any, e: Any, rows: Any) -> None:
    """Gives the eigenvectors of large blocks the signs of LAPACK's divide and conquer."""
    start = 0
    while start < d.size:
        stop = _block_end(d, e, start) + 1
        if stop - start > _LARGEST_UNDIVIDED:
            for vector in rows[:, start:stop]:
                if _is_reversed(d[start:stop], e[start : stop - 1], vector):
                    vector *= -1.0
        start = stop


def _is_reversed(d: Any, e: Any, vector: Any) -> bool:
    """Joining two halves makes a vector's product with their coupling negative.

    A vector that the coupling does not reach keeps the sign that it had in its own half.
    """
    peak = int(np.argmax(np.abs(vector)))
    if vector[peak] == 0:
        return False
    tolerance = 8 * _ROUNDOFF * max(np.abs(d).max(), np.abs(e).max())
    start, stop, largest = 0, d.size, d.size
    while largest > _LARGEST_UNDIVIDED:
        cut = (start + stop) // 2
        coupling = math.sqrt(2.0) * (abs(e[cut - 1]) * vector[cut - 1] + e[cut - 1] * vector[cut])
        if abs(coupling) > tolerance:
            return bool(coupling > 0)
        start, stop = (start, cut) if peak < cut else (cut, stop)
        largest = (largest + 1) // 2
    part, candidates = d[start:stop].copy(), np.eye(stop - start)
    if start > 0:
        part[0] -= abs(e[start - 1])
    if stop < d.size:
        part[-1] -= abs(e[stop - 1])
    diagonalise(part, e[start : stop - 1].copy(), candidates)
    overlaps = candidates @ vector[start:stop]
    return bool(overlaps[np.argmax(np.abs(overlaps))] < 0)
