"""Escape times in complex arithmetic."""

import numpy as np
from xvm import prange


def arguments() -> tuple[complex, int, int]:
    return -0.8 + 0.156j, 900, 300


def kernel(c: complex, n: int, limit: int) -> np.ndarray:
    counts = np.zeros((n, n), dtype=np.int32)
    for i in prange(n):
        for j in range(n):
            z = complex(3.0 * j / n - 1.5, 2.0 * i / n - 1.0)
            k = 0
            while k < limit and z.real * z.real + z.imag * z.imag < 4.0:
                z = z * z + c
                k += 1
            counts[i, j] = k
    return counts
