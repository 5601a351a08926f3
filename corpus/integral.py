"""Pi as the integral of 4 / (1 + x * x) from 0 to 1, by the midpoint rule on n strips."""

from collections.abc import Callable

import xvm


def integrate(f: Callable[[float], float], low: float, high: float, strips: int) -> float:
    width = (high - low) / strips
    total = 0.0
    for i in xvm.prange(strips):
        total += f(low + (i + 0.5) * width)
    return total * width


def main(n: int = 1_000_000) -> dict[str, float]:
    if n < 1:
        raise ValueError(f"n must be at least 1, not {n}")
    return {"pi": integrate(lambda x: 4 / (1 + x * x), 0.0, 1.0, n)}


if __name__ == "__main__":
    print(main())
