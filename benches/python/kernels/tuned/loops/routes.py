"""Shortest paths over a grid of costs, with a heap in a list."""

import heapq

import numpy as np


def arguments() -> tuple[np.ndarray]:
    return (np.random.default_rng(4).random((600, 600)),)


def kernel(cost: np.ndarray) -> np.ndarray:
    n, m = cost.shape
    distance = np.full((n, m), np.inf)
    distance[0, 0] = 0.0
    heap = [(0.0, 0, 0)]
    while heap:
        d, i, j = heapq.heappop(heap)
        if d > distance[i, j]:
            continue
        for a, b in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)):
            if 0 <= a < n and 0 <= b < m and d + cost[a, b] < distance[a, b]:
                distance[a, b] = d + cost[a, b]
                heapq.heappush(heap, (d + cost[a, b], a, b))
    return distance
