"""Puts calls of one form and dtype in one program, and runs it under CPython and under xvm.

A *trial* is one call on one sample. The program's input lists the trials to make, so that a run
can go on after one that raised.
"""

import contextlib
import io
import json
import re
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from calls import _samples
from calls.forms import FORMS
from calls.rows import Call
from checker.command import Command, run

Trial = tuple[int, int]
"""The numbers of a call and of a sample."""

END = "end of trial\n"


@dataclass(frozen=True)
class Result:
    printed: str = ""
    error: str = ""
    """An exception's name and message, or why the call was refused."""
    is_refused: bool = False
    warnings: str = ""


class CompilerFailed(Exception):
    """It named no call."""


def source_of(calls: dict[int, Call]) -> str:
    """Call `k` is on line `k + 1`."""
    lines = [""] * (max(calls) + 1)
    for k, call in calls.items():
        other = f"o = make(s, 3, np.{call.other_dtype()}); " if len(call.dtypes()) > 1 else ""
        lines[k] = f"def call_{k}(a, b, s): {other}report({call.source()}, a)"
    first = next(iter(calls.values()))
    form = FORMS[first.form]
    lines += [
        "import numpy as np",
        "import xvm",
        f"from _samples import report, {form.maker}",
        f"SAMPLES = {[sample.arguments() for sample in form.samples]}",
        f"def make(s, seed, dtype): return {form.maker}(*SAMPLES[s], seed, dtype)",
        f"def pair(s): return make(s, 0, np.{first.dtype}), make(s, 1, np.{first.dtype})",
        "def main(trials: xvm.Matrix[int]):",
        "    for row in trials:",
        "        k, s = int(row[0]), int(row[1])",
        "        a, b = pair(s)",
        *(f"        if k == {k}: call_{k}(a, b, s)" for k in calls),
        f"        print({END.strip()!r})",
    ]
    return "\n".join(lines) + "\n"


def name_of(error: Exception) -> str:
    """NumPy has private classes of `TypeError`."""
    return "TypeError" if isinstance(error, TypeError) else type(error).__name__


def under_cpython(calls: dict[int, Call]) -> dict[Trial, Result]:
    names: dict = {}
    exec(source_of(calls).replace("from _samples", "from calls._samples"), names)

    def result_of(k: int, s: int) -> Result:
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                names[f"call_{k}"](*names["pair"](s), s)
            except Exception as error:
                return Result(error=f"{name_of(error)}: {error}".partition("\n")[0])
        return Result(printed.getvalue(), warnings=" ".join(str(it.message) for it in caught))

    return {(k, s): result_of(k, s) for k, call in calls.items() for s in call.samples()}


def calls_in(error: dict, source: Path) -> list[int]:
    places = f"{error['file']}:{error['line']}: {error['notes']}"
    return [int(line) - 1 for line in re.findall(rf"{source.name}:(\d+):", places)]


def refusals(calls: dict[int, Call], command: Command, program: Path) -> dict[int, str]:
    """Compiles the program without the calls that are refused, and gives the reasons for those."""
    refused: dict[int, str] = {}
    while rest := {k: call for k, call in calls.items() if k not in refused}:
        source = program.with_suffix(".py")
        source.write_text(source_of(rest))
        compiled = run(command.compiler(), source, "-o", program, "--message-format", "json")
        if compiled.returncode == 0:
            break
        errors = [json.loads(line) for line in compiled.stdout.splitlines()]
        found = {k: it["message"] for it in errors for k in calls_in(it, source) if k in rest}
        if not found:
            raise CompilerFailed(" ".join((compiled.stdout + compiled.stderr).split()))
        refused |= found
    return refused


def runs(trials: list[Trial], command: Command, program: Path) -> Iterator[tuple[Trial, Result]]:
    listed = program.with_suffix(".csv")
    while trials:
        listed.write_text("".join(f"{k},{s}\n" for k, s in trials))
        done = run(*command.words, program, f"trials={listed}")
        outputs = done.stdout.split(END)[:-1]
        yield from zip(trials, map(Result, outputs))
        if len(outputs) < len(trials):
            yield trials[len(outputs)], Result(error=done.stderr.strip().partition("\n")[0] or "?")
        trials = trials[len(outputs) + 1 :]


def under_xvm(calls: dict[int, Call], trials: list[Trial], command: Command) -> dict[Trial, Result]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(_samples.__file__, folder)
        program = Path(folder) / "calls.xvb"
        try:
            refused = refusals({k: calls[k] for k, _ in trials}, command, program)
        except CompilerFailed as error:
            return by_halves(calls, trials, command, str(error))
        results = dict(runs([it for it in trials if it[0] not in refused], command, program))
    return results | {
        (k, s): Result(error=refused[k], is_refused=True) for k, s in trials if k in refused
    }


def by_halves(
    calls: dict[int, Call], trials: list[Trial], command: Command, error: str
) -> dict[Trial, Result]:
    """Finds the calls that make the compiler fail."""
    numbers = sorted({k for k, _ in trials})
    if len(numbers) == 1:
        return dict.fromkeys(trials, Result(error=error))
    middle = numbers[len(numbers) // 2]
    first = under_xvm(calls, [it for it in trials if it[0] < middle], command)
    return first | under_xvm(calls, [it for it in trials if it[0] >= middle], command)
