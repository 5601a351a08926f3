#!/usr/bin/env python3
"""Runs random programs under this Python, which needs NumPy 2, and under a command.

    differential.py --seeds 0..1000 --shrink -- xvm run --jit-threshold 100

The output and any exception must be the same. A refusal is a difference.
"""

import argparse
import re
import sys
import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from checker.command import Command
from checker.judging import Difference, compare
from checker.programs import Program
from checker.reference import Outcome
from checker.workers import map_in_order
from generator.departures import add_departures
from generator.program import generate
from generator.shrinking import shrink


@dataclass(frozen=True)
class Trial:
    seed: int
    source: str
    raises: bool
    difference: Difference | None


def symptom(want: Outcome | None, difference: Difference | None) -> object:
    """What must stay the same while a program shrinks."""
    if not want or not difference:
        return None
    first_lines = (it.partition("\n")[0] for it in (difference.summary, difference.stderr))
    return want.exception, *(re.sub(r"(?<!exit )\d+|\(.*", "", it) for it in first_lines)


def trial(seed: int, command: Command, shrinks: bool) -> Trial:
    def run(source: str) -> tuple[Outcome | None, Difference | None]:
        return compare(Program("", source, f"seed-{seed}.py"), command, add_departures)

    def still_fails(source: str) -> bool:
        return is_python(source) and symptom(*run(source)) == wanted

    source = generate(seed)
    want, difference = run(source)
    if shrinks and (wanted := symptom(want, difference)):
        source = shrink(source, still_fails)
        want, difference = run(source)
    return Trial(seed, source, bool(want and want.exception), difference)


def is_python(source: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(source, "", "exec")
        except SyntaxError:
            return False
    return True


def seed_range(text: str) -> range:
    first, _, end = text.partition("..")
    return range(int(first), int(end) if end else int(first) + 1)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--seeds", type=seed_range, required=True, metavar="A..B", help="without B; or one seed")
    add("--jobs", type=int, default=1, metavar="N", help="how many run at once")
    add("--keep", type=Path, metavar="DIR", help="write each program that differs here")
    add("--shrink", action="store_true", help="cut each such program down, and show it")
    add("command", nargs="+")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    run = partial(trial, command=Command(args.command), shrinks=args.shrink)
    differing = raising = 0
    for it in map_in_order(run, args.seeds, args.jobs):
        raising += it.raises
        if it.difference:
            differing += 1
            print(f"seed {it.seed}", it.difference, sep="\n", flush=True)
            if args.shrink:
                print(it.source, flush=True)
            if args.keep:
                args.keep.mkdir(parents=True, exist_ok=True)
                (args.keep / f"seed-{it.seed}.py").write_text(it.source)
    print(f"{len(args.seeds)} programs, of which {raising} raise: {differing} differ")
    sys.exit(bool(differing) or not args.seeds)


if __name__ == "__main__":
    main()
