"""Soil mechanics: the consolidation of each clay profile, by implicit steps and tridiagonal solves."""

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, int]:
    return np.random.default_rng(115).lognormal(0, 0.5, (400, 81)), 200


def solve(below: np.ndarray, diagonal: np.ndarray, above: np.ndarray, x: np.ndarray, scratch: np.ndarray) -> None:
    scratch[0] = above[0] / diagonal[0]
    x[0] /= diagonal[0]
    for i in range(1, len(x)):
        pivot = diagonal[i] - below[i] * scratch[i - 1]
        scratch[i] = above[i] / pivot
        x[i] = (x[i] - below[i] * x[i - 1]) / pivot
    for i in range(len(x) - 2, -1, -1):
        x[i] -= scratch[i] * x[i + 1]


def kernel(permeability: np.ndarray, steps: int) -> np.ndarray:
    profiles, faces = permeability.shape
    degree = np.empty((profiles, steps))
    for p in prange(profiles):
        below, above = -permeability[p, :-1], -permeability[p, 1:]
        diagonal = 1.0 - below - above
        pressure, scratch = np.ones(faces - 1), np.empty(faces - 1)
        for t in range(steps):
            solve(below, diagonal, above, pressure, scratch)
            degree[p, t] = 1.0 - pressure.mean()
    return degree
