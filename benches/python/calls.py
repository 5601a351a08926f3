#!/usr/bin/env python3
"""Times what the package costs beside the work itself: a call with two small arrays against
Numba's, `import xvm` after NumPy, and the peak memory of an array expression against NumPy's."""

import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numba
import numpy as np
import xvm

ROUNDS = 15
CALLS = 20_000
IMPORT = """
import time, numpy
start = time.perf_counter()
import xvm
print(time.perf_counter() - start)
"""
EXPRESSION = """
import resource, sys, numpy as np, xvm
def distance(x, y):
    return np.sqrt((x - x.mean()) ** 2 + (y - y.mean()) ** 2) * np.exp(-x * y)
(xvm.jit(distance) if sys.argv[1] == "xvm" else distance)(np.ones(20_000_000), np.ones(20_000_000))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def dot(a: Any, b: Any) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def printed(script: str, *arguments: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "script.py")).write_text(script)
        return float(subprocess.check_output([sys.executable, file, *arguments]))


def main() -> None:
    functions: list[Callable[..., float]] = [xvm.jit(dot), numba.njit(dot)]
    calls = [partial(function, np.ones(8), np.ones(8)) for function in functions]
    rounds = [[timeit.timeit(call, number=CALLS) / CALLS * 1e6 for call in calls] for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds))
    print(f"a small call: {ours:.2f} us, {ours / theirs:.1f} times Numba's {theirs:.2f} us; the target is 5")
    print(f"import xvm: {min(printed(IMPORT) for _ in range(ROUNDS)) * 1e3:.1f} ms; the target is 30")
    ours, theirs = (printed(EXPRESSION, engine) for engine in ("xvm", "numpy"))
    print(f"peak memory: {ours:.0f} MiB; NumPy's is {theirs:.0f} MiB")


if __name__ == "__main__":
    main()
