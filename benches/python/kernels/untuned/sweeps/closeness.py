"""Sociology: each person's closeness in a network of named friends, by breadth-first search."""

import numpy as np
from xvm import prange


def arguments() -> tuple[np.ndarray]:
    rng = np.random.default_rng(116)
    n = 1800
    near = (np.arange(n)[:, np.newaxis] + rng.integers(-20, 21, (n, 6))) % n
    return (np.where(rng.random((n, 6)) < 0.1, rng.integers(0, n, (n, 6)), near).astype(np.int32),)


def kernel(friends: np.ndarray) -> tuple[np.ndarray, int]:
    n = len(friends)
    closeness = np.zeros(n)
    diameter = 0
    for source in prange(n):
        steps, queue = np.full(n, -1, dtype=np.int32), np.empty(n, dtype=np.int32)
        steps[source], queue[0] = 0, source
        head, tail, total = 0, 1, 0
        while head < tail:
            person = queue[head]
            head += 1
            for friend in friends[person]:
                if steps[friend] < 0:
                    steps[friend] = steps[person] + 1
                    total += int(steps[friend])
                    queue[tail] = friend
                    tail += 1
        closeness[source] = (tail - 1) / max(total, 1)
        diameter = max(diameter, int(steps.max()))
    return closeness, diameter
