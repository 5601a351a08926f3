"""Optics: the reflectance of a stack of absorbing films at each wavelength, by transfer matrices."""

import cmath
import math

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    index = np.tile(np.array([2.35 - 0.002j, 1.46 - 0.0001j]), 30)
    return np.linspace(380, 1100, 20_000), index, np.random.default_rng(112).uniform(40, 140, 60)


def kernel(wavelengths: np.ndarray, index: np.ndarray, thickness: np.ndarray) -> np.ndarray:
    reflectance = np.empty(len(wavelengths))
    for w in prange(len(wavelengths)):
        electric, magnetic = 1.0 + 0.0j, 1.52 + 0.0j
        for layer in range(len(index)):
            n = index[layer]
            delta = 2.0 * math.pi * n * thickness[layer] / wavelengths[w]
            c, s = cmath.cos(delta), 1j * cmath.sin(delta)
            electric, magnetic = c * electric + s / n * magnetic, s * n * electric + c * magnetic
        reflectance[w] = abs((electric - magnetic) / (electric + magnetic)) ** 2
    return reflectance
