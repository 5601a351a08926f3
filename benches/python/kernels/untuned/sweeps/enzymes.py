"""Biochemistry: a Michaelis-Menten curve fitted to each well of a screen, by Gauss-Newton steps."""

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(113)
    substrate = np.geomspace(0.1, 50, 24)
    top, half = rng.uniform(1, 10, (100_000, 1)), rng.uniform(1, 8, (100_000, 1))
    return substrate, top * substrate / (half + substrate) * rng.normal(1, 0.05, (100_000, 24))


def fit(substrate: np.ndarray, rate: np.ndarray) -> tuple[float, float]:
    top, half = rate.max(), 2.0
    for _ in range(50):
        aa = ab = bb = ar = br = 0.0
        for k in range(len(rate)):
            a = substrate[k] / (half + substrate[k])
            b = -top * a / (half + substrate[k])
            residual = rate[k] - top * a
            aa += a * a
            ab += a * b
            bb += b * b
            ar += a * residual
            br += b * residual
        determinant = aa * bb - ab * ab
        change = (aa * br - ab * ar) / determinant
        top += (bb * ar - ab * br) / determinant
        half = max(half + change, 0.01)
        if abs(change) < 1e-9:
            break
    return top, half


def kernel(substrate: np.ndarray, rates: np.ndarray) -> np.ndarray:
    fitted = np.empty((len(rates), 2))
    for well in prange(len(rates)):
        fitted[well, 0], fitted[well, 1] = fit(substrate, rates[well])
    return fitted
