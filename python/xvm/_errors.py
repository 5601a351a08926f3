"""Turns a job's errors into Python's exceptions."""

import ast
import builtins
import re
import sys
from concurrent.futures import CancelledError
from contextlib import suppress
from types import TracebackType
from typing import Any

from xvm._native import ENTRY


class Error(RuntimeError):
    """A job has failed, and Python has no exception for the reason."""

    __module__ = "xvm"


class CompileError(TypeError):
    """xvm refuses the code. The message says where, why, and what to write instead."""

    __module__ = "xvm"


# The exceptions that are not built in, by their modules.
_LIBRARY_EXCEPTIONS = {
    "LinAlgError": "numpy.linalg",
    "AxisError": "numpy.exceptions",
    "StatisticsError": "statistics",
    "FrozenInstanceError": "dataclasses",
}
_MACHINE_EXCEPTIONS: dict[str, type[Exception]] = {
    "input": ValueError,
    "interrupted": CancelledError,
    "io": OSError,
}
_CALLER = re.compile(r"^ *= note: .*?\b(?:called|forked) at (.+):(\d+):\d+", re.MULTILINE)
_ENTRY_NOTE = re.compile(rf"\n *= note: .* at {re.escape(ENTRY)}:.*")
_ENTRY_EXCERPT = re.compile(rf"\n *--> {re.escape(ENTRY)}:.*(\n *\d* *\|.*)*")


def _class_of(kind: str, message: str, host: Any) -> type[BaseException]:
    if host is not None and kind in host.exceptions:
        return host.exceptions[kind]
    if kind == "limit":
        return TimeoutError if "time" in message else MemoryError if "memory" in message else Error
    if kind in _MACHINE_EXCEPTIONS:
        return _MACHINE_EXCEPTIONS[kind]
    module = __import__(_LIBRARY_EXCEPTIONS[kind], fromlist=[kind]) if kind in _LIBRARY_EXCEPTIONS else builtins
    found = getattr(module, kind, None)
    return found if isinstance(found, type) and issubclass(found, Exception) else Error


def _with_frame(inner: TracebackType | None, line: int, file: str, name: str) -> TracebackType:
    """A traceback needs a real frame, so this runs a statement that claims to be at that line."""
    tree = ast.parse("frame = here()")
    for node in ast.walk(tree):
        vars(node).update(lineno=line, end_lineno=line, col_offset=-1, end_col_offset=-1)
    scope: dict[str, Any] = {"here": sys._getframe}
    exec(compile(tree, file, "exec").replace(co_name=name), scope)
    frame = scope.pop("frame")
    scope.clear()
    return TracebackType(inner, frame, frame.f_lasti, line)


def exception_of(kind: str, message: str, place: tuple[str, int] | None, report: str, host: Any) -> BaseException:
    if kind == "compile":
        return CompileError(_ENTRY_EXCERPT.sub("", _ENTRY_NOTE.sub("", report)).removeprefix("error: ").rstrip())
    cls = _class_of(kind, message, host)
    arguments: list[Any] = [report if cls is Error else message] if message else []
    if issubclass(cls, KeyError):
        with suppress(ValueError, SyntaxError):
            arguments = [ast.literal_eval(message)]
    places = [place, *((file, int(line)) for file, line in _CALLER.findall(report))] if place else []
    traceback = None
    for file, line in places:
        if file != ENTRY:
            traceback = _with_frame(traceback, line, *(host.frame_at(file, line) if host else (file, "<xvm>")))
    return cls(*arguments).with_traceback(traceback)
