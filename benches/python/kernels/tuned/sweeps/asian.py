"""Monte Carlo paths, each with a generator of its own."""

import math

from xvm import prange


def arguments() -> tuple[int, int]:
    return 20_000, 250


def uniform(state: int) -> tuple[int, float]:
    state = state * 48271 % 2147483647
    return state, state / 2147483647


def kernel(paths: int, steps: int) -> float:
    payoff = 0.0
    for p in prange(paths):
        state, price, mean = 1 + int(p) * 104729 % 2147483646, 100.0, 0.0
        for _ in range(steps):
            state, u = uniform(state)
            state, v = uniform(state)
            z = math.sqrt(-2.0 * math.log(u)) * math.cos(2.0 * math.pi * v)
            price *= math.exp(0.0001 + 0.0126 * z)
            mean += price / steps
        payoff += max(mean - 100.0, 0.0)
    return payoff / paths
