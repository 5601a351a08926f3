"""Navigation: a Kalman filter on position, velocity and acceleration, in small matrices."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(110)
    motion = np.kron(np.array([[1, 0.1, 0.005], [0, 1, 0.1], [0, 0, 1]]), np.eye(3))
    fixes = np.cumsum(rng.normal(size=(20_000, 3)), axis=0)
    return fixes, motion, np.eye(3, 9), 0.01 * np.eye(9), np.eye(3) + 0.2


def kernel(fixes: np.ndarray, f: np.ndarray, h: np.ndarray, q: np.ndarray, r: np.ndarray) -> np.ndarray:
    n = len(f)
    x, p = np.zeros(n), np.eye(n)
    track = np.empty((len(fixes), n))
    for t in range(len(fixes)):
        x = f @ x
        p = f @ p @ f.T + q
        gain = p @ h.T @ np.linalg.inv(h @ p @ h.T + r)
        x = x + gain @ (fixes[t] - h @ x)
        keep = np.eye(n) - gain @ h
        p = keep @ p @ keep.T + gain @ r @ gain.T
        track[t] = x
    return track
