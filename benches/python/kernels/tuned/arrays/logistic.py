"""Gradient descent with matrix-vector products."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, int]:
    rng = np.random.default_rng(9)
    x = rng.normal(size=(5000, 20))
    return x, (x @ rng.normal(size=20) > 0) * 1.0, 600


def kernel(x: np.ndarray, y: np.ndarray, steps: int) -> np.ndarray:
    w = np.zeros(x.shape[1])
    for _ in range(steps):
        p = 1.0 / (1.0 + np.exp(-(x @ w)))
        w -= 0.1 * (x.T @ (p - y)) / len(y)
    return w
