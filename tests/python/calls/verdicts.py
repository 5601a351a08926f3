"""Decides whether xvm's result of each trial is NumPy's, or a departure that is allowed."""

from collections.abc import Iterator
from itertools import zip_longest

from calls.batches import Result, Trial, under_cpython, under_xvm
from calls.closeness import lines_agree
from calls.rows import Call
from calls.table import LIMITS
from checker.command import Command

SINGLES = {"float32", "complex64"}


def is_undefined(wanted: Result) -> bool:
    """A float that an int cannot hold becomes what the processor makes of it."""
    return "invalid value encountered in cast" in wanted.warnings


def must_fail(wanted: Result) -> bool:
    return bool(wanted.error) or "float16" in wanted.printed


def fault(call: Call, wanted: Result, got: Result) -> str | None:
    if wanted.error:
        name = wanted.error.partition(":")[0]
        if got.is_refused or got.error.startswith(f"error[{name}]"):
            return None
        return f"wanted {wanted.error}\n   got {got.error or got.printed.splitlines()[0]}"
    if got.error:
        overflows = "overflow encountered in scalar" in wanted.warnings
        if must_fail(wanted) or overflows and "OverflowError" in got.error:
            return None
        return None if any(it in got.error for it in LIMITS) else f"   got {got.error}"
    is_single = not SINGLES.isdisjoint(call.dtypes())
    for a, b in zip_longest(wanted.printed.splitlines(), got.printed.splitlines(), fillvalue=""):
        if not lines_agree(a, b, call.row.closeness, is_single):
            return f"wanted {a}\n   got {b}"
    return None


def chosen(wanted: dict[Trial, Result], is_full: bool) -> Iterator[Trial]:
    """Each error costs a process, so unless `is_full` a call makes only one of each class."""
    seen = set()
    for (k, s), result in wanted.items():
        error = (k, result.error.partition(":")[0])
        if not is_undefined(result) and (is_full or not result.error or error not in seen):
            yield k, s
        seen.add(error)


def check(batch: list[Call], command: Command, is_full: bool) -> tuple[int, list[tuple[Call, str]]]:
    """The number of trials, and the first fault of each call."""
    calls = dict(enumerate(batch))
    wanted = under_cpython(calls)
    trials = list(chosen(wanted, is_full))
    # A refusal makes the program compile again, so the calls that may be refused go apart.
    sound = {k for k, s in trials if not must_fail(wanted[k, s])}
    got = under_xvm(calls, [it for it in trials if it[0] in sound], command)
    got |= under_xvm(calls, [it for it in trials if it[0] not in sound], command)
    faults: dict[int, str] = {}
    for k, s in trials:
        if k not in faults and (found := fault(calls[k], wanted[k, s], got[k, s])):
            faults[k] = f"{calls[k].samples()[s]}\n{found}"
    return len(trials), [(calls[k], text) for k, text in faults.items()]
