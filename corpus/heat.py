"""The heat equation on a square plate whose top edge is hot, by explicit finite differences.

The output `plate` gets a snapshot every so many steps: try `--output plate=plate.npy`.
"""

import numpy as np
import xvm
from numpy.typing import NDArray


def step(u: NDArray[np.float64], rate: float) -> None:
    inner = u[1:-1, 1:-1]
    inner += rate * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * inner)


def main(size: int = 8, steps: int = 60, every: int = 20, rate: float = 0.2) -> dict[str, float]:
    if rate > 0.25:
        raise ValueError(f"a rate of {rate} is unstable; the most is 0.25")
    u = np.zeros((size, size))
    u[0] = 100.0
    for done in range(1, steps + 1):
        step(u, rate)
        if done % every == 0:
            xvm.output("plate", u[np.newaxis])
            xvm.progress(done, steps)
    return {"centre": u[size // 2, size // 2]}


if __name__ == "__main__":
    print(main())
