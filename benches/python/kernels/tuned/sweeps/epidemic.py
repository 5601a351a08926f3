"""The peak of an epidemic for each of many rates."""

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, float, int]:
    return np.linspace(0.1, 0.9, 4000), 0.08, 4000


def peak(beta: float, gamma: float, steps: int) -> float:
    s, i, top = 0.999, 0.001, 0.0
    for _ in range(steps):
        new = beta * s * i
        s, i = s - 0.05 * new, i + 0.05 * (new - gamma * i)
        top = max(top, i)
    return top


def kernel(betas: np.ndarray, gamma: float, steps: int) -> np.ndarray:
    peaks = np.empty(len(betas))
    for k in prange(len(betas)):
        peaks[k] = peak(betas[k], gamma, steps)
    return peaks
