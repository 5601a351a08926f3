"""Structural mechanics: conjugate gradients on a spring network stored in compressed sparse rows."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int]:
    rng = np.random.default_rng(101)
    n = 20_000
    a = rng.integers(0, n, 4 * n)
    b = (a + rng.integers(1, 200, 4 * n)) % n
    k = rng.uniform(0.5, 2.0, 4 * n)
    diagonal = np.bincount(a, k, n) + np.bincount(b, k, n) + 0.02
    rows = np.concatenate((a, b, np.arange(n)))
    columns = np.concatenate((b, a, np.arange(n)))
    order = np.lexsort((columns, rows))
    starts = np.searchsorted(rows[order], np.arange(n + 1))
    values = np.concatenate((-k, -k, diagonal))[order]
    return starts, columns[order].astype(np.int32), values, rng.normal(size=n), 200


def dot(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def kernel(starts: np.ndarray, columns: np.ndarray, values: np.ndarray, load: np.ndarray, steps: int) -> np.ndarray:
    n = len(load)
    x, r, p, q = np.zeros(n), load.copy(), load.copy(), np.zeros(n)
    old = dot(r, r)
    for _ in range(steps):
        for i in range(n):
            total = 0.0
            for k in range(starts[i], starts[i + 1]):
                total += values[k] * p[columns[k]]
            q[i] = total
        alpha = old / dot(p, q)
        for i in range(n):
            x[i] += alpha * p[i]
            r[i] -= alpha * q[i]
        new = dot(r, r)
        for i in range(n):
            p[i] = r[i] + new / old * p[i]
        old = new
    return x
