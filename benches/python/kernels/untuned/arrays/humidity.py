"""Meteorology: wet-bulb temperatures on pressure levels, by Newton's method over whole fields."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(108)
    levels = np.linspace(1000, 400, 20)
    mean = np.linspace(25, -25, 20).reshape(-1, 1, 1)
    return mean + rng.normal(0, 5, (20, 120, 240)), rng.uniform(0.1, 1.1, (20, 120, 240)), levels


def saturation(t: np.ndarray) -> np.ndarray:
    return 6.112 * np.exp(np.where(t > 0.0, 17.62 * t / (243.12 + t), 22.46 * t / (272.62 + t)))


def kernel(temperature: np.ndarray, relative: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, int]:
    gamma = 0.00066 * levels.reshape(-1, 1, 1)
    vapour = np.minimum(relative, 1.0) * saturation(temperature)
    wet = temperature.copy()
    for _ in range(8):
        e = saturation(wet)
        slope = e * 4283.8 / (243.12 + wet) ** 2 + gamma
        wet -= np.clip((e - gamma * (temperature - wet) - vapour) / slope, -5.0, 5.0)
    return wet, int(np.count_nonzero((wet > 28.0) & (relative > 0.6)))
