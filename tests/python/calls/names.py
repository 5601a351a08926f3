"""Checks the table against the names that the library exports."""

import ast
import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

import numpy as np

from calls.rows import Row

LIBRARY = Path(__file__).resolve().parents[3] / "compiler/python/library"
MODULES = ("numpy", "numpy.linalg", "numpy.fft")


def exports(module: str) -> Iterator[str]:
    path = LIBRARY / module.replace(".", "/")
    body = ast.parse((path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text())
    assigned = {it.targets[0].id: it.value for it in body.body if isinstance(it, ast.Assign)}
    if "__all__" in assigned:
        yield from ast.literal_eval(assigned["__all__"])
        return
    yield from assigned
    for statement in body.body:
        if isinstance(statement, ast.ImportFrom):
            for it in statement.names:
                yield from exports(statement.module) if it.name == "*" else [it.asname or it.name]


def unchecked_names(table: list[Row], elsewhere: set[str]) -> Iterator[str]:
    used = {name for row in table for name in re.findall(r"np(?:\.\w+)+", row.expression)}
    used |= {name.rpartition(".")[0] for name in used}
    for module in MODULES:
        for name in exports(f"xvmlib.{module}"):
            path = [*module.split(".")[1:], name]
            spelled, own = ".".join(["np", *path]), reduce(lambda x, y: getattr(x, y, ...), path, np)
            if own is ...:
                yield f"{spelled} is not in NumPy"
            elif callable(own) and not isinstance(own, type) and spelled not in used | elsewhere:
                yield f"{spelled} is in no row of the table"
