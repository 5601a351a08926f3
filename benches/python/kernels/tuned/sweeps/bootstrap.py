"""Resampled slopes, with NumPy's generator seeded for each."""

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, np.ndarray, int]:
    rng = np.random.default_rng(12)
    x = rng.normal(size=4000)
    return x, 2 * x + rng.normal(size=4000), 1500


def kernel(x: np.ndarray, y: np.ndarray, samples: int) -> np.ndarray:
    slopes = np.empty(samples)
    for s in prange(samples):
        np.random.seed(s)
        pick = np.random.randint(0, len(x), len(x))
        a, b = x[pick], y[pick]
        a = a - a.mean()
        slopes[s] = np.sum(a * b) / np.sum(a * a)
    return slopes
