"""A whole program."""

# These modules register their rules.
from generator import control, parallel  # noqa: F401
from generator.assignments import new_variable
from generator.printing import shown
from generator.scalars import FLOATS, INTS
from generator.writer import Lines, Writer, indented

PRELUDE = f"""\
import math
from dataclasses import dataclass
from typing import NamedTuple
import numpy as np
from xvm import fork, prange
INTS = {INTS}
FLOATS = {FLOATS}
def whole(x):
    return abs(float(x)) if abs(x) < 100 else 7.0
def apply(function, x):
    return function(x)
def show(a):
    print(a.dtype, a.shape)
    for x in a.flatten()[:: a.size // 300 + 1]:
        print(x)
"""


def body(w: Writer) -> Lines:
    lines = [line for _ in range(3) for line in new_variable(w)]
    w.statements_left -= 3
    while w.statements_left > 0:
        lines += w.statement()
    return lines + [line for it in w.variables() for line in shown(w, it.name, it.kind)]


def generate(seed: int) -> str:
    w = Writer(seed)
    if w.chance(0.6):
        lines = body(w)
    else:
        with w.inner(locals_from=0):
            lines = ["def main():", *indented(body(w)), "main()"]
    return PRELUDE + "\n".join(lines) + "\n"
