"""Medical imaging: back-projection of a sinogram, with linear interpolation."""

import math

import numpy as np


def arguments() -> tuple[np.ndarray, int]:
    return np.random.default_rng(105).random((360, 300)), 256


def kernel(sinogram: np.ndarray, n: int) -> np.ndarray:
    angles, detectors = sinogram.shape
    image = np.zeros((n, n))
    for a in range(angles):
        c, s = math.cos(math.pi * a / angles), math.sin(math.pi * a / angles)
        for i in range(n):
            for j in range(n):
                t = (j - n / 2) * c + (i - n / 2) * s + detectors / 2 + 0.3
                k = math.floor(t)
                if 0 <= k < detectors - 1:
                    image[i, j] += (k + 1 - t) * sinogram[a, k] + (t - k) * sinogram[a, k + 1]
    return image
