"""Gas dynamics: a shock tube by finite volumes, with the HLL flux and an adaptive step."""

import math

import numpy as np

GAMMA = 1.4


def arguments() -> tuple[np.ndarray, float]:
    u = np.zeros((1200, 3))
    u[:600] = 1.0, 0.0, 2.5
    u[600:] = 0.125, 0.0, 0.25
    return u, 0.2


def primitive(density: float, momentum: float, energy: float) -> tuple[float, float, float]:
    speed = momentum / density
    pressure = (GAMMA - 1.0) * (energy - 0.5 * momentum * speed)
    return speed, pressure, math.sqrt(GAMMA * pressure / density)


def kernel(u: np.ndarray, end: float) -> np.ndarray:
    n = len(u)
    flux = np.zeros((n - 1, 3))
    t = 0.0
    while t < end:
        fastest = 0.0
        for i in range(n - 1):
            vl, pl, cl = primitive(u[i, 0], u[i, 1], u[i, 2])
            vr, pr, cr = primitive(u[i + 1, 0], u[i + 1, 1], u[i + 1, 2])
            low, high = min(vl - cl, vr - cr, 0.0), max(vl + cl, vr + cr, 0.0)
            fastest = max(fastest, high, -low)
            left = (u[i, 1], u[i, 1] * vl + pl, (u[i, 2] + pl) * vl)
            right = (u[i + 1, 1], u[i + 1, 1] * vr + pr, (u[i + 1, 2] + pr) * vr)
            for k in range(3):
                jump = u[i + 1, k] - u[i, k]
                flux[i, k] = (high * left[k] - low * right[k] + low * high * jump) / (high - low)
        dt = min(0.2 / (n * fastest), end - t)
        for i in range(1, n - 1):
            for k in range(3):
                u[i, k] -= dt * n * (flux[i, k] - flux[i - 1, k])
        t += dt
    return u
