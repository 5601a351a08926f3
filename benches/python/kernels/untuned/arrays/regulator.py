"""Control: the gains of a linear-quadratic regulator over a long horizon, in small matrices."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int]:
    rng = np.random.default_rng(111)
    return np.eye(12) + 0.05 * rng.normal(size=(12, 12)), rng.normal(size=(12, 4)), np.eye(12), np.eye(4), 10_000


def kernel(a: np.ndarray, b: np.ndarray, q: np.ndarray, r: np.ndarray, horizon: int) -> np.ndarray:
    cost, gains = q.copy(), np.empty((horizon, b.shape[1], len(a)))
    for t in range(horizon - 1, -1, -1):
        gain = np.linalg.solve(r + b.T @ cost @ b, b.T @ cost @ a)
        closed = a - b @ gain
        cost = q + gain.T @ r @ gain + closed.T @ cost @ closed
        gains[t] = gain
    return gains
