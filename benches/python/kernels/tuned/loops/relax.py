"""Successive over-relaxation: each point needs the one just before it."""

import numpy as np


def arguments() -> tuple[np.ndarray, float, int]:
    u = np.zeros((200, 300))
    u[0] = 1.0
    return u, 1.8, 200


def kernel(u: np.ndarray, omega: float, sweeps: int) -> np.ndarray:
    rows, columns = u.shape
    for _ in range(sweeps):
        for i in range(1, rows - 1):
            for j in range(1, columns - 1):
                mean = 0.25 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])
                u[i, j] += omega * (mean - u[i, j])
    return u
