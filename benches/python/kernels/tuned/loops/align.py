"""The best local alignment of two byte sequences."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(2)
    return rng.integers(0, 4, 4000, dtype=np.uint8), rng.integers(0, 4, 5000, dtype=np.uint8)


def kernel(a: np.ndarray, b: np.ndarray) -> int:
    h = np.zeros((len(a) + 1, len(b) + 1), dtype=np.int32)
    best = 0
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            score = 2 if a[i - 1] == b[j - 1] else -3
            h[i, j] = max(0, h[i - 1, j - 1] + score, h[i - 1, j] - 4, h[i, j - 1] - 4)
            best = max(best, h[i, j])
    return best
