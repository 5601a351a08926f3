"""Astronomy: how well each trial orbit fits a star's radial velocities, solving Kepler's equation."""

import math

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(114)
    days = np.sort(rng.uniform(0, 1500, 120))
    return days, 30 * np.sin(days / 9) + rng.normal(0, 4, 120), np.geomspace(5, 400, 600), np.linspace(0, 0.7, 8)


def true_anomaly(mean: float, e: float) -> float:
    eccentric, change = mean + e * math.sin(mean), 1.0
    while abs(change) > 1e-10:
        change = (eccentric - e * math.sin(eccentric) - mean) / (1.0 - e * math.cos(eccentric))
        eccentric -= change
    return math.atan2(math.sqrt(1.0 - e * e) * math.sin(eccentric), math.cos(eccentric) - e)


def kernel(days: np.ndarray, velocity: np.ndarray, periods: np.ndarray, eccentricities: np.ndarray) -> np.ndarray:
    misfit = np.zeros((len(periods), len(eccentricities)))
    for p in prange(len(periods)):
        for k, e in enumerate(eccentricities):
            total = 0.0
            for day, seen in zip(days, velocity):
                angle = true_anomaly(2.0 * math.pi * (day / periods[p] % 1.0), e)
                total += (seen - 30.0 * (math.cos(angle + 0.4) + e * math.cos(0.4))) ** 2
            misfit[p, k] = total
    return misfit
