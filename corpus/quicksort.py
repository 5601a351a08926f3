"""Sorts n random ints. Each partition of at least `grain` ints forks its lower part."""

from typing import NamedTuple

import numpy as np
import xvm
from numpy.typing import NDArray

Ints = NDArray[np.int64]


class Sorted(NamedTuple):
    extremes: Ints
    checksum: int


def partition(a: Ints) -> tuple[Ints, Ints]:
    """Hoare's. No item of the first view exceeds any of the second."""
    pivot = a[(len(a) - 1) // 2]
    left, right = 0, len(a) - 1
    while left <= right:
        while a[left] < pivot:
            left += 1
        while a[right] > pivot:
            right -= 1
        if left <= right:
            a[left], a[right] = a[right], a[left]
            left, right = left + 1, right - 1
    return a[: right + 1], a[left:]


def sort(a: Ints, grain: int) -> None:
    if len(a) < 2:
        return
    lower, upper = partition(a)
    if len(lower) < grain:
        sort(lower, grain)
        sort(upper, grain)
    else:
        task = xvm.fork(sorted_copy, lower, grain)
        sort(upper, grain)
        lower[:] = task.result()


def sorted_copy(a: Ints, grain: int) -> Ints:
    """A fork may not write to its arguments."""
    result = a.copy()
    sort(result, grain)
    return result


def main(n: int = 100_000, grain: int = 10_000, seed: int = 0) -> Sorted:
    if n < 1:
        raise ValueError(f"n must be at least 1, not {n}")
    data = np.random.default_rng(seed).integers(1_000_000_000, size=n)
    sort(data, grain)
    # It depends on every int and on their order.
    checksum = 0
    for item in data:
        checksum = (checksum * 31 + int(item)) % 1_000_000_007
    return Sorted(data[[0, -1]], checksum)


if __name__ == "__main__":
    print(main())
