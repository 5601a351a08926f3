"""Clinical trials: each marker's Cox coefficient, and the Kaplan-Meier curve of its upper half."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(109)
    markers = rng.normal(size=(40_000, 24))
    time = rng.exponential(np.exp(-0.4 * markers[:, 0]))
    return time, rng.random(40_000) < 0.7, markers, np.linspace(0.05, 3, 60)


def kernel(
    time: np.ndarray, died: np.ndarray, markers: np.ndarray, visits: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    latest_first = np.argsort(time)[::-1]
    event = died[latest_first]
    betas, curves = np.zeros(markers.shape[1]), np.empty((markers.shape[1], len(visits)))
    for m in range(markers.shape[1]):
        x = markers[:, m][latest_first]
        for _ in range(3):
            risk = np.exp(betas[m] * x)
            total = np.cumsum(risk)
            mean = np.cumsum(risk * x) / total
            spread = np.cumsum(risk * x * x) / total - mean**2
            betas[m] += (x - mean)[event].sum() / spread[event].sum()
        high = latest_first[x > np.median(x)][::-1]
        alive = np.cumprod(1.0 - died[high] / np.arange(len(high), 0, -1))
        curves[m] = alive[np.searchsorted(time[high], visits) - 1]
    return betas, curves
