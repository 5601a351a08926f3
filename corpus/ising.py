"""The Ising model on a square lattice, by Metropolis's rule, at several temperatures in parallel.

The magnetisation for each spin falls from 1 towards 0 near a temperature of 2.27.
"""

import math

import numpy as np
import xvm
from numpy.typing import NDArray


def sweep(spins: NDArray[np.int64], temperature: float, rng: np.random.Generator) -> None:
    n = len(spins)
    for i in range(n):
        for j in range(n):
            around = spins[i - 1, j] + spins[(i + 1) % n, j]
            around += spins[i, j - 1] + spins[i, (j + 1) % n]
            cost = 2 * spins[i, j] * around
            if cost <= 0 or rng.random() < math.exp(-cost / temperature):
                spins[i, j] *= -1


def magnetisation(size: int, sweeps: int, temperature: float, seed: int) -> float:
    """The mean over `sweeps` sweeps, after as many that let the lattice settle."""
    rng = np.random.default_rng(seed)
    spins = np.ones((size, size), dtype=np.int64)
    total = 0
    for step in range(2 * sweeps):
        sweep(spins, temperature, rng)
        if step >= sweeps:
            total += abs(int(spins.sum()))
    return total / (sweeps * spins.size)


def main(
    temperatures: xvm.Vector[float], size: int = 16, sweeps: int = 100, seed: int = 0
) -> dict[str, NDArray[np.float64]]:
    means = np.zeros(len(temperatures))
    for k in xvm.prange(len(temperatures)):
        means[k] = magnetisation(size, sweeps, temperatures[k], seed + k)
    return {"temperature": temperatures, "magnetisation": means}


if __name__ == "__main__":
    print(main(np.linspace(1.5, 3.5, 9)))
