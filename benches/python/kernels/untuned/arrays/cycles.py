"""Palaeoclimate: the Lomb-Scargle periodogram of an unevenly dated core."""

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(107)
    age = np.sort(rng.uniform(0, 800, 1200))
    return age, np.sin(2 * np.pi * age / 41) + rng.normal(size=1200), np.linspace(0.01, 1.5, 1000)


def kernel(age: np.ndarray, isotope: np.ndarray, omega: np.ndarray) -> np.ndarray:
    y = isotope - isotope.mean()
    phase = np.outer(omega, age)
    shift = 0.5 * np.arctan2(np.sin(2 * phase).sum(axis=1), np.cos(2 * phase).sum(axis=1))
    phase -= shift.reshape(-1, 1)
    c, s = np.cos(phase), np.sin(phase)
    power: np.ndarray = (c @ y) ** 2 / (c**2).sum(axis=1) + (s @ y) ** 2 / (s**2).sum(axis=1)
    power /= 2 * y.var()
    return power
