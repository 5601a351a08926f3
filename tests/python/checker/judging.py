"""Decides whether xvm did what CPython did, or what a mark asks for instead."""

import tempfile
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from subprocess import CompletedProcess
from textwrap import indent

from checker.command import Command
from checker.programs import Program
from checker.reference import Outcome, Prepare, run_reference

RAISED, REFUSED = 1, 2


@dataclass(frozen=True)
class Difference:
    summary: str
    stderr: str = ""

    def __str__(self) -> str:
        return indent(f"{self.summary}\n{self.stderr[:2000]}".rstrip(), "    ")


def first_differing_line(wanted: str, got: str) -> str:
    pairs = zip_longest(wanted.splitlines(True), got.splitlines(True), fillvalue="(the end)")
    number, (a, b) = next(it for it in enumerate(pairs, 1) if it[1][0] != it[1][1])
    return f"line {number} of the output differs\nwanted {a!r}\n   got {b!r}"


def judge(program: Program, want: Outcome, got: CompletedProcess) -> str | None:
    line, mark = program.mark()
    if mark == "refused" or mark == "same or refused" and got.returncode == REFUSED:
        status, name, printed = REFUSED, "", ""
    elif mark.startswith("raises "):
        status, name, printed = RAISED, mark.split()[1], want.printed[: len(got.stdout)]
    elif mark not in ("", "same or refused"):
        return f"the mark {mark!r} is unknown"
    else:
        status = RAISED if want.exception else 0
        name, line, printed = want.exception, want.line, want.printed
    wanted = f"{name or 'a refusal'} at line {line}" if status else "no error"
    if name and name == want.exception:
        wanted += f" ({want.message})"
    if got.returncode != status:
        return f"exit {got.returncode}, wanted {wanted}"
    if got.stdout != printed:
        return first_differing_line(printed, got.stdout)
    if name not in got.stderr or line and f"{program.name}:{line}:" not in got.stderr:
        return f"another error, wanted {wanted}"
    return None


def compare(
    program: Program, command: Command, prepare: Prepare | None = None
) -> tuple[Outcome | None, Difference | None]:
    with tempfile.TemporaryDirectory() as folder:
        path = program.write(Path(folder))
        want = run_reference(path, prepare)
        if want is None:
            return None, Difference("CPython crashed or did not end")
        got = command.run(path)
    summary = judge(program, want, got)
    return want, Difference(summary, got.stderr.replace(f"{folder}/", "")) if summary else None
