"""A kernel density estimate at each of many points."""

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, np.ndarray, float]:
    return np.linspace(-4, 4, 2000), np.random.default_rng(13).normal(size=8000), 0.3


def kernel(points: np.ndarray, samples: np.ndarray, width: float) -> np.ndarray:
    density = np.zeros(len(points))
    for i in prange(len(points)):
        for s in samples:
            density[i] += np.exp(-0.5 * ((points[i] - s) / width) ** 2)
    return density / (len(samples) * width * np.sqrt(2 * np.pi))
