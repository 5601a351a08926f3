"""The slope of a line through a table's two columns, with a bootstrap confidence interval."""

from typing import NamedTuple

import numpy as np
import xvm
from numpy.typing import NDArray


class Estimate(NamedTuple):
    slope: float
    error: float
    interval: NDArray[np.float64]


def slope_of(points: NDArray[np.float64]) -> float:
    x, y = (points - points.mean(axis=0)).T
    return float(x @ y / (x @ x))


def main(
    points: xvm.Matrix[float], resamples: int = 2000, level: float = 95.0, seed: int = 0
) -> Estimate:
    slopes = np.zeros(resamples)
    for k in xvm.prange(resamples):
        rng = np.random.default_rng([seed, k])
        slopes[k] = slope_of(points[rng.integers(len(points), size=len(points))])
    tail = (100 - level) / 2
    interval = np.percentile(slopes, [tail, 100 - tail])
    return Estimate(slope_of(points), float(slopes.std(ddof=1)), interval)
