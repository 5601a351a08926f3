"""Hydrology: snow, soil and groundwater stores of a catchment's elevation bands, hour by hour."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(104)
    hours = 120 * 8760
    rain = rng.exponential(1.2, hours) * (rng.random(hours) < 0.12)
    warmth = 8 + 12 * np.sin(2 * np.pi * np.arange(hours) / 8760) + rng.normal(0, 3, hours)
    return rain, warmth, np.linspace(200, 2200, 12), np.bartlett(26) / np.bartlett(26).sum()


def kernel(rain: np.ndarray, warmth: np.ndarray, heights: np.ndarray, delay: np.ndarray) -> np.ndarray:
    bands = len(heights)
    snow, soil = np.zeros(bands), np.full(bands, 100.0)
    upper, lower = 0.0, 20.0
    flow = np.zeros(len(rain) + len(delay))
    for t in range(len(rain)):
        for b in range(bands):
            temperature = warmth[t] - 0.0065 * heights[b]
            if temperature < 0.0:
                snow[b] += rain[t]
                continue
            melt = min(snow[b], 0.15 * temperature)
            snow[b] -= melt
            water = rain[t] + melt
            if water > 0.0:
                recharge = water * (soil[b] / 250.0) ** 2.3
                soil[b] += water - recharge
                upper += recharge / bands
            soil[b] -= 0.008 * temperature * min(1.0, soil[b] / 180.0)
        percolation = min(upper, 0.05)
        quick = 0.02 * max(upper - 15.0, 0.0) + 0.004 * (upper - percolation)
        upper -= percolation + quick
        lower += percolation - 0.0008 * lower
        for k in range(len(delay)):
            flow[t + k] += (quick + 0.0008 * lower) * delay[k]
    return flow
