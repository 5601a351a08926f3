"""A 5 x 5 convolution of a float32 image."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(3)
    return rng.random((1500, 1500), dtype=np.float32), rng.random((5, 5), dtype=np.float32)


def kernel(image: np.ndarray, weights: np.ndarray) -> np.ndarray:
    k = weights.shape[0]
    out = np.zeros((image.shape[0] - k + 1, image.shape[1] - k + 1), dtype=np.float32)
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            total = np.float32(0)
            for a in range(k):
                for b in range(k):
                    total += image[i + a, j + b] * weights[a, b]
            out[i, j] = total
    return out
