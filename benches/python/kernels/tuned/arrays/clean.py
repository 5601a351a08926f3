"""Masks, running sums and clipping on a signal."""

import numpy as np


def arguments() -> tuple[np.ndarray, int]:
    return np.random.default_rng(11).normal(size=200_000), 40


def kernel(signal: np.ndarray, rounds: int) -> tuple[int, np.ndarray]:
    kept = 0
    for window in range(2, rounds + 2):
        total = np.cumsum(signal)
        smooth = (total[window:] - total[:-window]) / window
        rest = signal[window:] - smooth
        wild = np.abs(rest) > 2.5 * rest.std()
        kept += len(rest[~wild])
        signal[window:] = np.where(wild, smooth, signal[window:])
    return kept, signal
