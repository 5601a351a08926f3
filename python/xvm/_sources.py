"""Finds the text of a function, and makes sure that it is the text that Python has compiled."""

import __future__

import ast
import copy
import functools
import linecache
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from xvm._names import Names, names_of

_UNUSED_LINE = 1 << 24

# Each text that a file has been seen to have, the latest last.
_texts: dict[str, dict[str, None]] = {}


class Source(NamedTuple):
    file: str
    first_line: int
    last_line: int
    # The function alone, at its own lines and columns. So no other code of the file goes to a cluster.
    text: str
    name: str
    names: Names


_found: dict[tuple[CodeType, str], Source] = {}
# Those that came with a pickle, by the essence of their code. cloudpickle keeps no file's name.
_adopted: dict[Any, Source] = {}


def remember(function: FunctionType) -> None:
    file = function.__code__.co_filename
    linecache.checkcache(file)
    _texts.setdefault(file, {})["".join(linecache.getlines(file, function.__globals__))] = None


def portable(sources: Iterable[Source]) -> dict[Any, Source]:
    """For `adopt` in another process, which may lack their files."""
    wanted = set(map(id, sources))
    known = {_essence(code): it for (code, _), it in list(_found.items()) if id(it) in wanted}
    return known | {key: it for key, it in list(_adopted.items()) if id(it) in wanted}


def adopt(sources: dict[Any, Source]) -> None:
    _adopted.update(sources)


def _inner_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _inner_code(constant)


def _essence(value: Any) -> Any:
    """All that decides what code does, wherever in its file it stands."""
    if isinstance(value, CodeType):
        counts = (value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount)
        names = (value.co_name, value.co_names, value.co_varnames, value.co_freevars)
        return (value.co_code, counts, names, *map(_essence, value.co_consts))
    return value if isinstance(value, frozenset) else repr(value)


def _compile(statements: list[ast.stmt], like: CodeType) -> CodeType:
    flags = like.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(ast.Module(statements, []), like.co_filename, "exec", flags, dont_inherit=True)


@functools.lru_cache(maxsize=16)
def _parse(text: str) -> tuple[list[ast.stmt], list[str]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text).body, re.split(r"\r\n?|\n", text)


def _first_line(node: Any) -> int:
    return min(it.lineno for it in [node, *getattr(node, "decorator_list", [])])


def _isolated(node: ast.FunctionDef | ast.Lambda, lines: list[str]) -> str:
    own = lines[node.lineno - 1 : node.end_lineno]
    # Columns count bytes.
    own[-1] = own[-1].encode()[: node.end_col_offset].decode()
    before = own[0].encode()[: node.col_offset].decode()
    if isinstance(node, ast.FunctionDef):
        return ("if 1:" if before else "") + "\n" * (node.lineno - 1) + "\n".join(own) + "\n"
    own[0] = " " * (len(before) - (node.lineno == 1)) + own[0][len(before) :]
    return "(" + "\n" * (node.lineno - 1) + "\n".join(own) + ")\n"


def _imports(statements: list[ast.stmt]) -> list[ast.stmt]:
    """Those of the module's own scope."""
    found: list[ast.stmt] = []
    for it in statements:
        if isinstance(it, (ast.Import, ast.ImportFrom)):
            found += [it] if getattr(it, "module", "") != "__future__" else []
        elif not isinstance(it, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            found += _imports(
                [part for name in ("body", "orelse", "finalbody", "handlers") for part in getattr(it, name, [])]
            )
    return found


def _compiled_nodes(statement: ast.stmt, before: list[ast.stmt], like: CodeType) -> Iterator[tuple[Any, CodeType]]:
    """Each function of the statement that has the name of `like`, with its code."""
    nodes = [
        node
        for node in ast.walk(statement)
        if isinstance(node, (ast.FunctionDef, ast.Lambda)) and getattr(node, "name", "<lambda>") == like.co_name
    ]
    for node in sorted(nodes, key=lambda node: abs(_first_line(node) - like.co_firstlineno)):
        marked, line = statement, _first_line(node)
        if isinstance(node, ast.Lambda):
            # One line may have several, so in a copy this one claims a line that no other has.
            copies: dict[int, Any] = {}
            marked, line = copy.deepcopy(statement, copies), _UNUSED_LINE
            vars(copies[id(node)]).update(lineno=line, end_lineno=line, col_offset=0)
        for code in _inner_code(_compile([*before, marked], like)):
            if (code.co_name, code.co_firstlineno) == (like.co_name, line):
                yield node, code


def _find_in(text: str, code: CodeType) -> Source | None:
    statements, lines = _parse(text)
    wanted, is_rewritten = _essence(code), any("@pytest_ar" in it.co_names for it in [code, *_inner_code(code)])
    # Python compiles `name.f()` in another way if the file imports `name`. IPython compiles each statement alone.
    contexts: tuple[list[ast.stmt], ...] = (_imports(statements), [])
    # The function may have moved since.
    for statement in sorted(
        statements, key=lambda it: not _first_line(it) <= code.co_firstlineno <= (it.end_lineno or 0)
    ):
        for before in contexts:
            for node, found in _compiled_nodes(statement, before, code):
                if _first_line(node) == code.co_firstlineno if is_rewritten else _essence(found) == wanted:
                    return Source(
                        code.co_filename,
                        node.lineno,
                        node.end_lineno,
                        _isolated(node, lines),
                        code.co_name,
                        names_of(found),
                    )
    return None


def find(function: FunctionType) -> Source | None:
    """`None` if it has no file, or the file no longer has it."""
    code = function.__code__
    key = (code, code.co_filename)
    if key not in _found:
        remember(function)
        for text in reversed(list(_texts[code.co_filename])):
            with suppress(SyntaxError):
                if source := _find_in(text, code):
                    return _found.setdefault(key, source)
    return _found.get(key) or _adopted.get(_essence(code))
