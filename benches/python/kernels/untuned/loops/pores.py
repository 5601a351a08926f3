"""Porous rock: the connected pores of a scanned volume, by union and find."""

import numpy as np


def arguments() -> tuple[np.ndarray]:
    return (np.random.default_rng(103).random((150, 150, 150)) < 0.33,)


def find(parent: np.ndarray, i: int) -> int:
    while parent[i] != i:
        parent[i] = parent[parent[i]]
        i = parent[i]
    return i


def join(parent: np.ndarray, size: np.ndarray, a: int, b: int) -> None:
    a, b = find(parent, a), find(parent, b)
    if a == b:
        return
    if size[a] < size[b]:
        a, b = b, a
    parent[b] = a
    size[a] += size[b]


def kernel(pore: np.ndarray) -> tuple[int, int]:
    nx, ny, nz = pore.shape
    parent, size = np.arange(pore.size), np.ones(pore.size, dtype=np.int64)
    for x in range(nx):
        for y in range(ny):
            for z in range(nz):
                if not pore[x, y, z]:
                    continue
                here = (x * ny + y) * nz + z
                if x > 0 and pore[x - 1, y, z]:
                    join(parent, size, here, here - ny * nz)
                if y > 0 and pore[x, y - 1, z]:
                    join(parent, size, here, here - nz)
                if z > 0 and pore[x, y, z - 1]:
                    join(parent, size, here, here - 1)
    clusters, largest = 0, 0
    for i in range(pore.size):
        if parent[i] == i and size[i] > 1:
            clusters += 1
            largest = max(largest, size[i])
    return clusters, largest
