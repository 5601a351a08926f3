#!/usr/bin/env python3
"""Compares each function of xvm's NumPy with NumPy's own, over types, shapes and unusual values.

    functions.py --only np.median -- xvm run

`calls/table` lists the calls. Types and shapes must be the same, and values as near as the row says.
Where NumPy raises, xvm must raise the same class of exception, or refuse the call.
"""

import argparse
import random
import re
import sys
from collections import defaultdict
from functools import partial
from textwrap import indent, shorten

from checker.command import Command
from checker.workers import map_in_order

from calls.forms import FORMS
from calls.names import unchecked_names
from calls.rows import Call, Row, calls_of
from calls.table import CHECKED_ELSEWHERE, TABLE
from calls.verdicts import check

BATCH = 60


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="only the rows that have this")
    add("--form", choices=FORMS, help="only arguments of this form")
    add("--slice", type=int, metavar="SEED", help="only one call of each row, which it chooses")
    add("--full", action="store_true", help="every dtype in every form, and every error")
    add("--jobs", type=int, default=1, metavar="N", help="how many run at once")
    add("command", nargs="+")
    return parser.parse_args()


def chosen_calls(row: Row, is_full: bool, seed: int | None) -> list[Call]:
    calls = [call for call in calls_of(row, is_full) if call.samples()]
    if not calls:
        sys.exit(f"{row.expression} skips every sample")
    return calls if seed is None else [random.Random(f"{seed} {row.expression}").choice(calls)]


def batches_of(calls: list[Call]) -> list[list[Call]]:
    alike = defaultdict(list)
    for call in calls:
        alike[call.form, call.dtype].append(call)
    return [it[k : k + BATCH] for it in alike.values() for k in range(0, len(it), BATCH)]


def show_faults(expression: str, faults: list[tuple[Call, str]]) -> None:
    """In full only the first for each form, as the others mostly have the same cause."""
    print(expression)
    for form in dict.fromkeys(call.form for call, _ in faults):
        own = [(call, text) for call, text in faults if call.form == form]
        dtypes = " ".join("+".join(call.dtypes()) for call, _ in own)
        lines = f"{form} of {dtypes}: {own[0][1]}".splitlines()
        print(indent("\n".join(shorten(line, 400) for line in lines), "    "))


def main() -> None:
    args = arguments()
    unchecked = list(unchecked_names(TABLE, CHECKED_ELSEWHERE))
    rows = [row for row in TABLE if re.search(args.only, row.expression)]
    calls = [call for row in rows for call in chosen_calls(row, args.full, args.slice)]
    calls = [call for call in calls if args.form in (None, call.form)]
    work = partial(check, command=Command(args.command), is_full=args.full)
    trials, faults = 0, defaultdict(list)
    for count, found in map_in_order(work, batches_of(calls), args.jobs):
        trials += count
        for call, text in found:
            faults[call.row].append((call, text))
    for row in rows:
        if row in faults:
            show_faults(row.expression, faults[row])
    print(*unchecked, sep="\n", end="\n" * bool(unchecked))
    print(f"{len(rows)} rows, {len(calls)} calls, {trials} trials: {len(faults)} rows failed")
    sys.exit(bool(faults or unchecked) or not rows)


if __name__ == "__main__":
    main()
