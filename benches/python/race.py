#!/usr/bin/env python3
"""Times Python kernels under Numba, NumPy and xvm, each in a process of its own, taking turns.

Run it with a Python that has numpy, scipy, numba and, for its columns, xvm. A kernel is a module
with `arguments()`, which is never compiled, and `kernel`. The peer is Numba with every function
under `njit`, and in `arrays` the faster of that and plain NumPy. The table gives the fastest call
in ms; `first` is the first call, compiling included. All results must agree.
"""

import argparse
import copy
import importlib
import importlib.util
import os
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

HERE = Path(__file__).resolve().parent
PLAIN_XVM = HERE.parents[1] / "tests/python/plain/xvm.py"
PEERS = {"loops": ["numba"], "arrays": ["numba", "numpy"], "sweeps": ["numba"]}
ENGINES = ["auto", "interp"]
FIRST_CALLS = ["numba", "auto"]
LATER_CALLS = 2

# Milliseconds, by column.
Row = dict[str, float]


class Run(NamedTuple):
    """What one process measured, in milliseconds, and what the kernel returned."""

    first: float
    fastest: float
    result: Any


def import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    sys.modules[path.stem] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_for_numpy(path: Path) -> ModuleType:
    import_file(PLAIN_XVM)
    return import_file(path)


def load_for_numba(path: Path, threads: int) -> ModuleType:
    numba = importlib.import_module("numba")
    vars(import_file(PLAIN_XVM))["prange"] = numba.prange
    module = import_file(path)
    for name, value in list(vars(module).items()):
        if isinstance(value, FunctionType) and value.__module__ == path.stem and name != "arguments":
            parallel = threads > 1 and "prange" in value.__code__.co_names
            setattr(module, name, numba.njit(value, parallel=parallel))
    return module


def load(path: Path, engine: str, threads: int) -> tuple[tuple[Any, ...], Callable[..., Any]]:
    """Gives the kernel's arguments, and the function that runs it on `engine`."""
    if engine not in ENGINES:
        module = load_for_numba(path, threads) if engine == "numba" else load_for_numpy(path)
        return module.arguments(), module.kernel
    xvm = importlib.import_module("xvm")
    module = import_file(path)
    compiled = xvm.jit(module.kernel)

    def call(*arguments: Any) -> Any:
        with xvm.options(engine=engine, threads=threads):
            return compiled(*arguments)

    return module.arguments(), call


def measure(path: Path, engine: str, threads: int) -> Run:
    arguments, kernel = load(path, engine, threads)
    times = []
    for _ in range(1 + LATER_CALLS):
        # A kernel may write to its arguments.
        fresh = copy.deepcopy(arguments)
        start = time.perf_counter()
        result = kernel(*fresh)
        times.append((time.perf_counter() - start) * 1000)
    return Run(times[0], min(times[1:]), result)


def measure_in_new_process(path: Path, engine: str, threads: int) -> Run:
    # These would keep NumPy's BLAS from choosing its best code for this processor.
    env = {k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    env |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), str(threads))
    command = [sys.executable, "-B", __file__, "--measure", str(path), engine, str(threads)]
    done = subprocess.run(command, capture_output=True, env=env, check=False)
    if done.returncode:
        sys.exit(f"{path.stem} on {engine} ended with {done.returncode}:\n{done.stderr.decode()[-600:]}")
    return Run(*pickle.loads(done.stdout))


def agree(expected: Any, found: Any) -> bool:
    if isinstance(expected, tuple):
        return len(expected) == len(found) and all(map(agree, expected, found))
    expected, found = np.asarray(expected), np.asarray(found)
    if expected.shape != found.shape or expected.dtype.kind in "iub":
        return bool(np.array_equal(expected, found))
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return bool(np.allclose(expected, found, rtol=1e-6, atol=1e-9 * scale))


def race(path: Path, engines: list[str], threads: int, rounds: int) -> Row:
    runs: dict[str, list[Run]] = {engine: [] for engine in engines}
    for _ in range(rounds):
        for engine in engines:
            runs[engine].append(measure_in_new_process(path, engine, threads))
            if not agree(runs["numba"][0].result, runs[engine][-1].result):
                sys.exit(f"{path.stem}: {engine} and numba disagree")
    row = {engine: min(run.fastest for run in runs[engine]) for engine in engines}
    return row | {f"{it} first": min(run.first for run in runs[it]) for it in FIRST_CALLS if it in runs}


def summary(table: dict[str, Row], column: str, peers: list[str]) -> str:
    ratios = {name: min(row[peer] for peer in peers) / row[column] for name, row in table.items()}
    worst = min(ratios, key=lambda name: ratios[name])
    mean = statistics.geometric_mean(ratios.values())
    return f"{column}, times as fast as the peer: {mean:.2f}, worst {ratios[worst]:.2f} ({worst})"


def race_group(group: str, paths: list[Path], ours: list[str], threads: int, rounds: int) -> None:
    table: dict[str, Row] = {}
    for path in paths:
        table[path.stem] = row = race(path, PEERS[group] + ours, threads, rounds)
        if len(table) == 1:
            print(f"{group:14}" + "".join(f"{column:>12}" for column in row))
        print(f"{path.stem:14}" + "".join(f"{ms:12.1f}" for ms in row.values()), flush=True)
    if ours and table:
        for engine in ours:
            print(f"{group}, {summary(table, engine, PEERS[group])}")
        print(f"{group}, {summary(table, 'auto first', ['numba first'])}")


def names(text: str) -> list[str]:
    return text.split(",")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--set", choices=["tuned", "untuned"], default="tuned", help="default: tuned")
    parser.add_argument("--groups", type=names, default=list(PEERS), help="default: " + ",".join(PEERS))
    parser.add_argument("--only", type=names, default=[], help="kernels, with commas between them")
    parser.add_argument("--threads", type=int, default=1, help="default: 1")
    parser.add_argument("--runs", type=int, default=3, help="processes for each column; default: 3")
    args = parser.parse_args()
    if min(args.threads, args.runs) < 1:
        parser.error("--threads and --runs must be at least 1")
    if unknown := set(args.groups) - set(PEERS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    kernels = {group: sorted((HERE / "kernels" / args.set / group).glob("*.py")) for group in args.groups}
    if unknown := set(args.only) - {path.stem for paths in kernels.values() for path in paths}:
        parser.error(f"no such kernel in these groups of the {args.set} set: {', '.join(sorted(unknown))}")

    ours = ENGINES if importlib.util.find_spec("xvm") else []
    if not ours:
        print("xvm is not installed, so only the peers are timed", file=sys.stderr)
    for group, paths in kernels.items():
        chosen = [path for path in paths if not args.only or path.stem in args.only]
        race_group(group, chosen, ours, args.threads, args.runs)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        pickle.dump(tuple(measure(Path(sys.argv[2]), sys.argv[3], int(sys.argv[4]))), sys.stdout.buffer)
    else:
        main()
