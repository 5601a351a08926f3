"""Lennard-Jones forces with a cut-off in a periodic box, and velocity Verlet."""

import numpy as np


def arguments() -> tuple[np.ndarray, float, int]:
    grid = np.stack(np.meshgrid(*[np.arange(8.0)] * 3), -1).reshape(-1, 3) * 1.2
    return grid + np.random.default_rng(1).uniform(0, 0.1, grid.shape), 9.6, 60


def forces(x: np.ndarray, box: float, f: np.ndarray) -> None:
    f[:] = 0.0
    for i in range(len(x)):
        for j in range(i):
            dx, dy, dz = x[i, 0] - x[j, 0], x[i, 1] - x[j, 1], x[i, 2] - x[j, 2]
            dx -= box * np.rint(dx / box)
            dy -= box * np.rint(dy / box)
            dz -= box * np.rint(dz / box)
            r2 = dx * dx + dy * dy + dz * dz
            if r2 < 6.25:
                s6 = 1.0 / (r2 * r2 * r2)
                c = 48.0 * s6 * (s6 - 0.5) / r2
                f[i, 0] += c * dx
                f[i, 1] += c * dy
                f[i, 2] += c * dz
                f[j, 0] -= c * dx
                f[j, 1] -= c * dy
                f[j, 2] -= c * dz


def kernel(x: np.ndarray, box: float, steps: int) -> np.ndarray:
    v, f = np.zeros_like(x), np.zeros_like(x)
    for _ in range(steps):
        forces(x, box, f)
        v += 0.002 * f
        x += 0.002 * v
    return v
