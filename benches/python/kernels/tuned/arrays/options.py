"""A closed pricing formula over long vectors."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, float, float]:
    rng = np.random.default_rng(7)
    return rng.uniform(5, 30, 2_000_000), rng.uniform(1, 100, 2_000_000), rng.uniform(0.25, 10, 2_000_000), 0.02, 0.3


def cdf(d: np.ndarray) -> np.ndarray:
    return 1.0 / (1.0 + np.exp(-1.5976 * d - 0.070566 * d**3))


def kernel(spot: np.ndarray, strike: np.ndarray, years: np.ndarray, rate: float, sigma: float) -> np.ndarray:
    spread = sigma * np.sqrt(years)
    d1 = (np.log(spot / strike) + (rate + 0.5 * sigma**2) * years) / spread
    return spot * cdf(d1) - strike * np.exp(-rate * years) * cdf(d1 - spread)
