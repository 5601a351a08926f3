"""Remote sensing: k-means on the spectra of pixels."""

import numpy as np


def arguments() -> tuple[np.ndarray, int, int]:
    rng = np.random.default_rng(106)
    return rng.random((8, 6))[rng.integers(0, 8, 20_000)] + rng.normal(0, 0.15, (20_000, 6)), 8, 30


def kernel(pixels: np.ndarray, classes: int, steps: int) -> np.ndarray:
    centres = pixels[:classes].copy()
    distance = np.empty((len(pixels), classes))
    for _ in range(steps):
        for k in range(classes):
            distance[:, k] = ((pixels - centres[k]) ** 2).sum(axis=1)
        label = np.argmin(distance, axis=1)
        for k in range(classes):
            members = pixels[label == k]
            centres[k] = members.sum(axis=0) / len(members)
    return centres
