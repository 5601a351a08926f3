#!/usr/bin/env python3
"""Runs each case under this Python, which needs NumPy 2, and under a command, and compares them.

    compare.py --only closures -- xvm run --engine interp

Standard output must be the same. Where Python raises, the command must exit with 1 and name the
exception and its line. A comment on a line asks for something else there:

    # xvm: raises NAME        a departure: that exception, after a prefix of Python's output
    # xvm: refused            a compile error, with exit status 2
    # xvm: same or refused    Python's output, or a compile error

A line `# %% title` starts a section, which is its own program after the lines above the first one.
A file or folder whose name starts with `_` is no case, but a module for the cases beside it.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

from checker.command import EMIT, Command
from checker.judging import compare
from checker.programs import programs_in
from checker.workers import map_in_order

HERE = Path(__file__).resolve().parent


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--cases", type=Path, action="append", metavar="DIR", help="instead of cases and library")
    add("--only", default="", metavar="TEXT", help="only those whose `file: title` has this")
    add("--jobs", type=int, default=1, metavar="N", help="how many run at once")
    add("--via", choices=EMIT, help="compile to this first, with the xvmc beside the command")
    add("command", nargs="+")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    folders = args.cases or [HERE / "cases", HERE / "library"]
    programs = [
        it for folder in folders for it in programs_in(folder.resolve()) if args.only in it.title
    ]
    check = partial(compare, command=Command(args.command, args.via))
    failed = 0
    for program, (_, difference) in zip(programs, map_in_order(check, programs, args.jobs)):
        if difference:
            failed += 1
            print(program.title, difference, sep="\n", flush=True)
    print(f"{len(programs) - failed} passed, {failed} failed")
    sys.exit(bool(failed) or not programs)


if __name__ == "__main__":
    main()
