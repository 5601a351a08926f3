"""Checks that the table in docs/python.md lists just the names that xvm has.

It tries each public name that this Python has in the library's modules and classes.
"""

import argparse
import ast
import importlib
import json
import keyword
import subprocess
import sys
import tempfile
import types
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PAGE = ROOT / "docs/python.md"
LIBRARY = ROOT / "compiler/python/library/xvmlib"
HEADING = "| in | names |\n|---|---|\n"

sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tests/python/plain"))

# Their names stand in annotations, which are not evaluated. The page describes them in words.
ONLY_DESCRIBED = {"typing", "numba"}
INNER_MODULES = ["numpy.fft", "numpy.linalg", "numpy.random"]
VALUES = {
    "int": "1",
    "float": "1.5",
    "complex": "1j",
    "str": "'a'",
    "tuple": "(1, 2)",
    "list": "list(range(9))",
    "dict": "{1: 2}",
    "set": "{1}",
    "range": "range(9)",
    "collections.Counter": "collections.Counter([1])",
    "collections.deque": "collections.deque([1])",
    "random.Random": "random.Random(0)",
    "numpy.ndarray": "numpy.ones((2, 2))",
    "numpy.float64": "numpy.float64(1)",
    "numpy.dtype": "numpy.dtype(int)",
    "numpy.ufunc": "numpy.add",
    "numpy.random.Generator": "numpy.random.default_rng(0)",
    "numpy.random.RandomState": "numpy.random.RandomState(0)",
}


def modules() -> list[str]:
    names = {path.stem for path in LIBRARY.iterdir() if path.suffix in ("", ".py")}
    return sorted([name for name in names - ONLY_DESCRIBED if name[0].isalpha()] + INNER_MODULES)


def public_names(owner: object) -> set[str]:
    if isinstance(owner, types.ModuleType):
        names = getattr(owner, "__all__", dir(owner))
        names = [it for it in names if not isinstance(getattr(owner, it), types.ModuleType)]
        # The plain `xvm` has no `__all__`, and these are what it imports.
        names = [it for it in names if owner.__name__ != "xvm" or it not in ("Any", "Callable")]
    else:
        names = dir(owner)
    return {name for name in names if name[0] != "_" and not keyword.iskeyword(name)}


def always_refused() -> set[tuple[str, str]]:
    """The functions that the library defines only to give advice, each with its outer module."""
    return {
        (path.relative_to(LIBRARY).parts[0].removesuffix(".py"), node.name)
        for path in LIBRARY.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.FunctionDef)
        and ast.unparse(node.body[-1]).startswith("refuse(")
        and len(node.body) == 1 + (ast.get_docstring(node) is not None)
    }


def accepted(xvmc: str, prefix: str, names: list[str]) -> list[str]:
    """Those that compile after the prefix. They all do so in one program."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "names.py")
        while True:
            uses = [f"def use_{it}(): {prefix}{it}\nuse_{it}()" for it in names]
            path.write_text("\n".join([f"import {', '.join(modules())}", *uses]))
            command = [xvmc, path, "--check", "--message-format", "json"]
            ran = subprocess.run(command, capture_output=True, text=True)
            if ran.returncode == 0:
                return names
            lines = {json.loads(error)["line"] for error in ran.stdout.splitlines()}
            kept = [name for k, name in enumerate(names) if 2 * k + 2 not in lines]
            assert kept != names, ran.stdout + ran.stderr
            names = kept


def supported(xvmc: str, listed: dict[str, list[str]]) -> dict[str, list[str]]:
    """The listed names are tried too, as they may be those of a newer Python."""
    scope = {name: importlib.import_module(name) for name in modules()}
    advice, rows = always_refused(), {}
    for title, expression in ({name: name for name in modules()} | VALUES).items():
        outer = title.split(".")[0] if title.split(".")[0] in scope else "builtins"
        known = public_names(eval(expression, scope)) | set(listed.get(title, []))
        names = [it for it in known if (outer, it) not in advice]
        names.sort(key=lambda it: (it.lower(), it))
        rows[title] = accepted(xvmc, "" if title == "builtins" else f"({expression}).", names)
    return {title: names for title, names in rows.items() if names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xvmc")
    parser.add_argument("--write", action="store_true", help="make the table true")
    arguments = parser.parse_args()
    before, _, rest = PAGE.read_text().partition(HEADING)
    table, _, after = rest.partition("\n\n")
    cells = (row.split("`") for row in table.splitlines())
    listed = {row[1]: row[3].split() for row in cells}
    real = supported(arguments.xvmc, listed)
    if arguments.write:
        rows = [f"| `{title}` | `{' '.join(names)}` |\n" for title, names in real.items()]
        PAGE.write_text(before + HEADING + "".join(rows) + (after and f"\n{after}"))
        return
    changes = [
        f"{verb} the row `{title}`: {' '.join(names)}"
        for verb, have, lack in (("add to", real, listed), ("take out of", listed, real))
        for title in have
        if (names := [name for name in have[title] if name not in lack.get(title, [])])
    ]
    if changes:
        sys.exit("\n".join([f"In {PAGE},", *changes, "With SNAPSHOTS=overwrite, this test does so."]))


main()
