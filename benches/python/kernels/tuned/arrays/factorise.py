"""Non-negative matrix factorisation: nearly all matrix products."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    rng = np.random.default_rng(10)
    return rng.random((400, 300)), rng.random((400, 32)), rng.random((32, 300)), 100


def kernel(v: np.ndarray, w: np.ndarray, h: np.ndarray, steps: int) -> np.ndarray:
    for _ in range(steps):
        h *= (w.T @ v) / (w.T @ w @ h + 1e-9)
        w *= (v @ h.T) / (w @ (h @ h.T) + 1e-9)
    return w
