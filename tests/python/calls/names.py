"""Checks that each function and method which the library exports is in the table or in a case."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from calls.rows import Row

TESTS = Path(__file__).resolve().parents[1]
LIBRARY = TESTS.parents[1] / "compiler/python/library"

# The library's modules and classes, each with NumPy's own and with how a call starts.
MODULES = (
    ("numpy", np, "np."),
    ("numpy.linalg", np.linalg, "np.linalg."),
    ("numpy.fft", np.fft, "np.fft."),
    ("numpy.testing", np.testing, "np.testing."),
)
CLASSES = (
    ("ArrayMethods", np.ndarray),
    ("ndarray", np.ndarray),
    ("generic", np.generic),
    ("ufunc", np.ufunc),
    ("poly1d", np.poly1d),
)


def defined_in(body: list[ast.stmt]) -> dict[str, ast.AST]:
    functions = {it.name: it for it in body if isinstance(it, ast.FunctionDef)}
    assignments = [it for it in body if isinstance(it, ast.Assign)]
    return functions | {name.id: it.value for it in assignments for name in it.targets}


def exports(module: str) -> Iterator[str]:
    path = LIBRARY / module.replace(".", "/")
    source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    body = ast.parse(source.read_text()).body
    defined = defined_in(body)
    if "__all__" in defined:
        yield from ast.literal_eval(defined["__all__"])
        return
    yield from defined
    for statement in body:
        if isinstance(statement, ast.ImportFrom):
            for it in statement.names:
                yield from exports(statement.module) if it.name == "*" else [it.asname or it.name]


def methods() -> Iterator[str]:
    trees = [ast.parse(path.read_text()) for path in LIBRARY.glob("xvmlib/numpy/**/*.py")]
    classes = {it.name: it for tree in trees for it in tree.body if isinstance(it, ast.ClassDef)}
    for name, own in CLASSES:
        yield from (it for it in defined_in(classes[name].body) if it[0] != "_" and hasattr(own, it))


def unchecked_names(table: list[Row], elsewhere: set[str]) -> Iterator[str]:
    """A name of `elsewhere` needs no row, if a case has it."""
    rows = " ".join(row.expression for row in table)
    cases = " ".join(path.read_text() for path in TESTS.glob("library/*.py"))
    for module, own, start in MODULES:
        for name in exports(f"xvmlib.{module}"):
            spelled = start + name
            if not hasattr(own, name):
                yield f"{spelled} is not in NumPy"
            elif is_function(getattr(own, name)):
                if not re.search(rf"{re.escape(spelled)}\b", cases if spelled in elsewhere else rows):
                    yield f"{spelled} is in no {'case' if spelled in elsewhere else 'row'}"
    for name in sorted(set(methods())):
        if not re.search(rf"(?<!np)(?<!linalg)\.{name}\b", rows):
            yield f"the method {name} is in no row"


def is_function(thing: object) -> bool:
    """`np.r_` and its like count, but no class or constant does."""
    return not isinstance(thing, (type, float, np.generic, type(None)))
