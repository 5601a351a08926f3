"""All pairs by broadcasting."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, int]:
    rng = np.random.default_rng(8)
    return rng.normal(size=(300, 3)), rng.random(300), 20


def kernel(x: np.ndarray, mass: np.ndarray, steps: int) -> np.ndarray:
    v = np.zeros_like(x)
    for _ in range(steps):
        d = x[np.newaxis, :, :] - x[:, np.newaxis, :]
        r2 = np.sum(d * d, axis=2) + 0.01
        pull = mass / (r2 * np.sqrt(r2))
        v += 0.001 * np.sum(d * pull[:, :, np.newaxis], axis=1)
        x += 0.001 * v
    return x
