"""Turns a job's errors into Python's exceptions."""

import ast
import importlib
import re
import sys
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


# The module and the name of the exception for each kind of error that is not named after a built-in one.
_EXCEPTIONS = {
    "LinAlgError": ("numpy.linalg", "LinAlgError"),
    "AxisError": ("numpy.exceptions", "AxisError"),
    "StatisticsError": ("statistics", "StatisticsError"),
    "FrozenInstanceError": ("dataclasses", "FrozenInstanceError"),
    "input": ("builtins", "ValueError"),
    "interrupted": ("concurrent.futures", "CancelledError"),
    "io": ("builtins", "OSError"),
}
_CALLER = r"(?m)^ *= note: .*?\b(?:called|forked) at (.+):(\d+):\d+"
_ENTRY_NOTE = rf"\n *= note: .* at {re.escape(ENTRY)}:.*"
_ENTRY_EXCERPT = rf"\n *--> {re.escape(ENTRY)}:.*(\n *\d* *\|.*)*"


def _class_of(kind: str, message: str, host: Any) -> type[BaseException]:
    if host is not None and kind in host.exceptions:
        return host.exceptions[kind]
    if kind == "limit":
        return TimeoutError if "--timeout" in message else MemoryError if "memory" in message else Error
    module, name = _EXCEPTIONS.get(kind, ("builtins", kind))
    found = getattr(importlib.import_module(module), name, None)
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
        return CompileError(re.sub(f"{_ENTRY_NOTE}|{_ENTRY_EXCERPT}", "", report).removeprefix("error: ").rstrip())
    cls = _class_of(kind, message, host)
    if kind == "limit":
        message = message.replace("--timeout", "`timeout`").replace("--max-memory", "the option `max_memory`")
    arguments: list[Any] = [report if cls is Error else message] if message else []
    if issubclass(cls, KeyError):
        with suppress(ValueError, SyntaxError):
            arguments = [ast.literal_eval(message)]
    places = [place, *((file, int(line)) for file, line in re.findall(_CALLER, report))] if place else []
    traceback = None
    for file, line in places:
        if file != ENTRY:
            traceback = _with_frame(traceback, line, *(host.frame_at(file, line) if host else (file, "<xvm>")))
    return cls(*arguments).with_traceback(traceback)
