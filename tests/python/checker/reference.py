"""Runs a program under CPython, in a fork of this process, which has NumPy loaded already."""

import ast
import importlib
import io
import os
import pickle
import signal
import sys
import traceback
import types
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TIMEOUT = 120

# A fork has no threads but its own.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "plain"))
for module in ("numpy.fft", "numpy.linalg", "numpy.ma", "numpy.random", "numba", "xvm"):
    importlib.import_module(module)


@dataclass(frozen=True)
class Outcome:
    printed: str
    exception: str = ""
    message: str = ""
    line: int | None = None
    """The innermost one in the program's own file."""


Prepare = Callable[[ast.Module, dict], ast.Module]
"""May change a program's tree and its globals before it runs."""


def has_inputs(tree: ast.Module) -> bool:
    return any(
        isinstance(it, ast.FunctionDef) and it.name == "main" and it.args.args + it.args.kwonlyargs
        for it in tree.body
    )


def show_outputs(result: object) -> None:
    if hasattr(result, "_asdict"):
        result = result._asdict()
    if result is not None:
        for name, value in (result if isinstance(result, dict) else {"result": result}).items():
            sys.modules["xvm"].output(name, value)


def execute(path: Path, prepare: Prepare | None) -> None:
    tree = ast.parse(path.read_text(), path)
    calls_main = has_inputs(tree)
    module = types.ModuleType(path.stem if calls_main else "__main__")
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    warnings.simplefilter("ignore")
    if prepare:
        tree = prepare(tree, vars(module))
    exec(compile(tree, path, "exec"), vars(module))
    if calls_main:
        show_outputs(module.main())


def observe(path: Path, prepare: Prepare | None) -> Outcome:
    sys.stdout = printed = io.StringIO()
    try:
        execute(path, prepare)
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
        line = lines[-1] if lines else None
        return Outcome(printed.getvalue(), type(error).__name__, str(error), line)
    return Outcome(printed.getvalue())


def run_reference(path: Path, prepare: Prepare | None = None) -> Outcome | None:
    """`None` if it crashes or does not end."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            signal.alarm(TIMEOUT)
            with open(writer, "wb") as pipe:
                pickle.dump(observe(path, prepare), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None
