"""Particles spread their charge over the nearest four grid points."""

import numpy as np


def arguments() -> tuple[np.ndarray, int]:
    return np.random.default_rng(5).random((1_000_000, 2)) * 255, 10


def kernel(points: np.ndarray, rounds: int) -> np.ndarray:
    grid = np.zeros((256, 256))
    for _ in range(rounds):
        for p in range(points.shape[0]):
            i, j = int(points[p, 0]), int(points[p, 1])
            s, t = points[p, 0] - i, points[p, 1] - j
            grid[i, j] += (1 - s) * (1 - t)
            grid[i + 1, j] += s * (1 - t)
            grid[i, j + 1] += (1 - s) * t
            grid[i + 1, j + 1] += s * t
    return grid
