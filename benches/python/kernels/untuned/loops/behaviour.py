"""Animal movement: the scaled forward and backward passes of a hidden Markov model."""

import math

import numpy as np


def arguments() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(102)
    return rng.dirichlet(np.ones(12), 12), rng.dirichlet(np.ones(20), 12), rng.integers(0, 20, 400_000)


def kernel(move: np.ndarray, emit: np.ndarray, seen: np.ndarray) -> tuple[float, np.ndarray]:
    states, length = len(move), len(seen)
    forward, scale = np.empty((length, states)), np.ones(length)
    for s in range(states):
        forward[0, s] = emit[s, seen[0]] / states
    likelihood = 0.0
    for t in range(1, length):
        total = 0.0
        for s in range(states):
            reach = 0.0
            for r in range(states):
                reach += forward[t - 1, r] * move[r, s]
            forward[t, s] = reach * emit[s, seen[t]]
            total += forward[t, s]
        for s in range(states):
            forward[t, s] /= total
        scale[t] = total
        likelihood += math.log(total)
    later, now, visits = np.ones(states), np.empty(states), np.zeros(states)
    for t in range(length - 2, -1, -1):
        for r in range(states):
            total = 0.0
            for s in range(states):
                total += move[r, s] * emit[s, seen[t + 1]] * later[s]
            now[r] = total / scale[t + 1]
            visits[r] += forward[t, r] * now[r]
        later, now = now, later
    return likelihood, visits
