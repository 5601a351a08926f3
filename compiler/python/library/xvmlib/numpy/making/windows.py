"""The windows that taper a signal."""

import math
from typing import Any

import numpy as np

__all__ = ["bartlett", "blackman", "hamming", "hanning"]


def _window(count: Any, height: Any) -> Any:
    """`height` takes places from -1 to 1."""
    if count <= 1:
        return np.ones(int(count == 1))
    last = float(count) - 1.0
    return height(np.arange(-last, last + 1.0, 2.0) / last)


def bartlett(M: Any) -> Any:
    return _window(M, lambda x: 1.0 - np.abs(x))


def blackman(M: Any) -> Any:
    return _window(M, lambda x: 0.42 + 0.5 * np.cos(math.pi * x) + 0.08 * np.cos(math.tau * x))


def hamming(M: Any) -> Any:
    return _window(M, lambda x: 0.54 + 0.46 * np.cos(math.pi * x))


def hanning(M: Any) -> Any:
    return _window(M, lambda x: 0.5 + 0.5 * np.cos(math.pi * x))
