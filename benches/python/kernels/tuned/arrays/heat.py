"""Explicit diffusion, in slices."""

import numpy as np


def arguments() -> tuple[np.ndarray, int]:
    return np.random.default_rng(6).random((256, 256)), 400


def kernel(u: np.ndarray, steps: int) -> np.ndarray:
    for _ in range(steps):
        u[1:-1, 1:-1] += 0.2 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * u[1:-1, 1:-1])
    return u
