#!/usr/bin/env python3
"""Times NumPy's heavy functions under `xvm.jit` and under a peer, on one thread, taking turns.

Each is called in a loop for about 30 ms, and the loop that takes the least processor time counts.
xvm's loop first runs for half a second, so compiling is not timed. The peer is NumPy, but Numba
for loops that draw one number at a time. All results must agree. The exit status is 1 if a case
that has a target misses it.
"""

import argparse
import importlib
import os
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

# OpenBLAS reads these when NumPy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.pop("OPENBLAS_CORETYPE", None)

import numpy as np

LOOP_SECONDS = 0.03
WARMING_SECONDS = 0.5
# The least speed, as a multiple of the peer's.
TARGETS = {
    "product (1000, 1000) (1000, 1000) float64": 0.6,
    "sort 1000000": 0.4,
    "fft 1048576": 0.4,
    "solve 1000": 0.4,
    "normal 1000000": 0.4,
}
Function = Callable[[Any, Any], Any]


class Case(NamedTuple):
    name: str
    function: Function
    first: Any
    second: Any = 0
    peer: str = "numpy"


def product(a: Any, b: Any) -> Any:
    return a @ b


def transposed_first(a: Any, b: Any) -> Any:
    return a.T @ b


def transposed_second(a: Any, b: Any) -> Any:
    return a @ b.T


def sort(a: Any, _: Any) -> Any:
    return np.sort(a)


def argsort(a: Any, _: Any) -> Any:
    return np.argsort(a)


def median(a: Any, _: Any) -> Any:
    return np.median(a)


def fft(a: Any, _: Any) -> Any:
    return np.fft.fft(a)


def rfft(a: Any, _: Any) -> Any:
    return np.fft.rfft(a)


def fft2(a: Any, _: Any) -> Any:
    return np.fft.fft2(a)


def solve(a: Any, b: Any) -> Any:
    return np.linalg.solve(a, b)


def inv(a: Any, _: Any) -> Any:
    return np.linalg.inv(a)


def cholesky(a: Any, _: Any) -> Any:
    return np.linalg.cholesky(a)


def normal(n: int, seed: int) -> Any:
    return np.random.default_rng(seed).normal(size=n)


def older_normal(n: int, seed: int) -> Any:
    np.random.seed(seed)
    return np.random.standard_normal(n)


def randint(n: int, seed: int) -> Any:
    np.random.seed(seed)
    return np.random.randint(0, n, n)


def random(n: int, seed: int) -> Any:
    np.random.seed(seed)
    return np.random.random(n)


def randint_one_at_a_time(n: int, seed: int) -> Any:
    np.random.seed(seed)
    total = 0
    for _ in range(n):
        total += np.random.randint(0, n)
    return total


def random_one_at_a_time(n: int, seed: int) -> Any:
    np.random.seed(seed)
    total = 0.0
    for _ in range(n):
        total += np.random.random()
    return total


def products(values: Callable[..., Any]) -> Iterator[Case]:
    shapes = [
        (product, (1000, 1000), (1000, 1000)),
        (product, (32, 32), (32, 32)),
        (transposed_first, (400, 32), (400, 300)),
        (transposed_second, (400, 300), (32, 300)),
        (product, (1000, 1000), (1000,)),
        (transposed_first, (1000, 1000), (1000,)),
        (product, (5000, 20), (20,)),
        (transposed_first, (5000, 20), (5000,)),
        (product, (1000,), (1000,)),
        (product, (100_000,), (100_000,)),
    ]
    for dtype in ("float64", "float32"):
        for function, first, second in shapes:
            a, b = values(first).astype(dtype), values(second).astype(dtype)
            yield Case(f"{function.__name__} {first} {second} {dtype}", function, a, b)
    a = values((300, 300)) + 1j * values((300, 300))
    yield Case("product (300, 300) (300, 300) complex128", product, a, a)


def cases() -> Iterator[Case]:
    values = np.random.default_rng(0).random
    yield from products(values)
    for n in (1000, 1_000_000, 10_000_000):
        yield Case(f"sort {n}", sort, values(n))
    for n in (1000, 1_000_000):
        yield Case(f"sort {n} float32", sort, values(n).astype(np.float32))
        yield Case(f"sort {n} int64", sort, (values(n) * 1e9).astype(np.int64))
        yield Case(f"argsort {n}", argsort, values(n))
        yield Case(f"median {n}", median, values(n))
    for n in (1024, 10_007, 1_000_000, 1 << 20, 1 << 22):
        yield Case(f"fft {n}", fft, values(n) + 1j * values(n))
    for n in (1024, 1 << 20):
        yield Case(f"rfft {n}", rfft, values(n))
    yield Case("fft2 (512, 512)", fft2, values((512, 512)) + 0j)
    for n in (10, 100, 1000):
        a = values((n, n))
        yield Case(f"solve {n}", solve, a, values(n))
        yield Case(f"inv {n}", inv, a)
        yield Case(f"cholesky {n}", cholesky, a @ a.T + np.eye(n))
    for n in (4000, 1_000_000):
        for function in (normal, older_normal, randint, random):
            yield Case(f"{function.__name__} {n}", function, n)
        for function in (randint_one_at_a_time, random_one_at_a_time):
            yield Case(f"{function.__name__} {n}", function, n, peer="numba")


def repeated(function: Function) -> Callable[[Any, Any, int], Any]:
    def loop(first: Any, second: Any, calls: int) -> Any:
        result = function(first, second)
        for _ in range(calls - 1):
            result = function(first, second)
        return result

    return loop


def race(case: Case, turns: int) -> tuple[float, float]:
    """Microseconds for a call: the peer's, and xvm's."""
    peer = repeated(case.function)
    if case.peer == "numba":
        njit = importlib.import_module("numba").njit
        peer = njit(repeated(njit(case.function)))
    loops = [peer, importlib.import_module("xvm").jit(repeated(case.function))]

    def seconds(loop: Callable[[Any, Any, int], Any], calls: int) -> float:
        start = time.process_time()
        loop(case.first, case.second, calls)
        return (time.process_time() - start) / calls

    expected, found = (np.asarray(loop(case.first, case.second, 1)) for loop in loops)
    tolerance = (1e-4 if expected.dtype == np.float32 else 1e-8) * np.abs(expected).max()
    if not np.abs(found - expected).max() <= tolerance:
        raise SystemExit(f"{case.name}: the results differ")
    calls = max(1, int(LOOP_SECONDS / max(seconds(peer, 2), 1e-7)))
    warming = 0.0
    while warming < WARMING_SECONDS:
        warming += calls * seconds(loops[1], calls)
    times = [[seconds(loop, calls) for loop in loops] for _ in range(turns)]
    return min(pair[0] for pair in times) * 1e6, min(pair[1] for pair in times) * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="only the cases whose names have one of these")
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    print(f"{'':52}{'peer, µs':>12}{'xvm, µs':>12}{'speed':>8}{'target':>8}")
    missed = []
    for case in cases():
        if any(word in case.name for word in options.only or [""]):
            peer, own = race(case, options.turns)
            target = TARGETS.get(case.name)
            row = f"{case.name:52}{peer:12.2f}{own:12.2f}{peer / own:8.2f}{target or '':>8}"
            print(row.rstrip(), flush=True)
            if target and peer / own < target:
                missed.append(case.name)
    if missed:
        raise SystemExit(f"below the target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
