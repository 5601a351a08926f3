"""Runge-Kutta steps as a textbook writes them, with a small new array in every expression."""

from collections.abc import Callable

import numpy as np


def arguments() -> tuple[np.ndarray, float, int]:
    return np.array([1.0, 0.0, 0.0, 1.1]), 0.001, 150_000


def slope(y: np.ndarray) -> np.ndarray:
    r3 = (y[0] ** 2 + y[1] ** 2) ** 1.5
    return np.array([y[2], y[3], -y[0] / r3, -y[1] / r3])


def step(f: Callable[[np.ndarray], np.ndarray], y: np.ndarray, h: float) -> np.ndarray:
    k1 = f(y)
    k2 = f(y + h / 2 * k1)
    k3 = f(y + h / 2 * k2)
    k4 = f(y + h * k3)
    return y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


def kernel(y: np.ndarray, h: float, steps: int) -> np.ndarray:
    for _ in range(steps):
        y = step(slope, y, h)
    return y
