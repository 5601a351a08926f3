"""Makes the plan for a call: what to read, what it must look like, and the program for such values."""

import functools
from typing import Any

from xvm._entry import Entry, Unit
from xvm._errors import CompileError
from xvm._native import Code, Plan
from xvm._objects import Host
from xvm._reach import Facts, Reach
from xvm._shapes import Regroup
from xvm._sources import Source, portable

_Units = tuple[tuple[str, tuple[str, str] | None, tuple[tuple[str, str], ...]], ...]
_CALL = "_result = "


def _document(file: str) -> str:
    """The machine knows Python by the file's name."""
    return file if file.endswith(".py") else f"{file}.py"


# A closure or a lambda is a new function at each turn of a loop, but its program keeps its hot code.
@functools.lru_cache(maxsize=256)
def _compile(name: str, entry: str, units: _Units, requires: str | None, rank: str | None) -> Code:
    if requires is not None or rank is not None:
        entry = entry.replace(f"\n{_CALL}", f"\n_xvm.place({requires!a}, {rank!a})\n{_CALL}")
    return Code.compile(name, entry, [(module, source, list(links)) for module, source, links in units], requires, rank)


class CallHost(Host):
    """All that belongs to a call's program on this side."""

    name: str
    text: str
    units: list[Unit]

    @property
    def exceptions(self) -> dict[str, type[BaseException]]:
        return {
            it.__name__: it for it in self.constants.values() if isinstance(it, type) and issubclass(it, BaseException)
        }

    def frame_at(self, document: str, line: int) -> tuple[str, str]:
        sources = (it.source for it in self.units if it.source and _document(it.source.file) == document)
        found = next((it for it in sources if it.first_line <= line <= it.last_line), None)
        return (found.file, found.name) if found else (document, self.name)

    def identity(self) -> tuple[Any, ...]:
        """Stands for the code, wherever in its files that is."""
        texts = (it.source and it.source.text.split("\n", it.source.first_line - 1)[-1] for it in self.units)
        return (self.text, [(text, it.links) for text, it in zip(texts, self.units)])

    def code(self, requires: str | None = None, rank: str | None = None) -> Code:
        units = tuple(
            (it.module, it.source and (_document(it.source.file), it.source.text), tuple(it.links.items()))
            for it in self.units
        )
        return _compile(self.name, self.text, units, requires, rank)


def _walk(
    function: Any, positional: tuple[Any, ...], keywords: dict[str, Any], generators: list[Any], facts: Facts
) -> Entry | None:
    """`None` if it must be made again, with the facts that it has learnt."""
    entry = Entry(CallHost())
    reach, code = Reach(entry, facts), getattr(function.py_func, "__code__", None)
    names = code.co_varnames[: code.co_argcount] if code else ()
    try:
        callee = reach.variable_for(function)
        arguments = [
            entry.assign(reach.take(("argument", k), value, names[k] if k < len(names) else f"argument {k + 1}"))
            for k, value in enumerate(positional)
        ]
        arguments += [
            f"{name}={entry.assign(reach.take(('keyword', name), it, name))}" for name, it in keywords.items()
        ]
        for generator in generators:
            entry.assign(reach.take(("object", generator), generator, "the module's own generator"))
        if not reach.finish():
            return None
    except Regroup:
        return None
    entry.lines.append(f"{_CALL}{callee}({', '.join(arguments)})")
    reach.write_end("_result")
    return entry


def _entry(
    function: Any, positional: tuple[Any, ...], keywords: dict[str, Any], generators: list[Any]
) -> tuple[Entry, CallHost]:
    facts = Facts()
    while (entry := _walk(function, positional, keywords, generators, facts)) is None:
        pass
    assert isinstance(host := entry.host, CallHost)
    host.name, host.text, host.units = getattr(function, "__name__", "call"), entry.text(), entry.units
    return entry, host


def make_plan(function: Any, positional: tuple[Any, ...], keywords: dict[str, Any]) -> Plan:
    for name in keywords:
        if not name.isidentifier():
            raise CompileError(f"the keyword {name!r} is no name")
    entry, host = _entry(function, positional, keywords, [])
    # Only the compiler can tell whether `np.random` or `random` is drawn from, and to pass their state takes time.
    if modules := host.code().generators:
        from xvm._generators import OWN, state_of

        if not all(state_of(OWN[it]) for it in modules):
            raise CompileError("`np.random` has been given another bit generator than MT19937; pass in a `Generator`")
        entry, host = _entry(function, positional, keywords, [OWN[it] for it in modules])
    return Plan((len(positional), len(keywords)), entry.steps, entry.tables, host.code(), host)


def reached_sources(function: Any) -> dict[Any, Source]:
    """Those of the functions that this one can call, for another process."""
    return portable(it.source for it in _entry(function, (), {}, [])[1].units if it.source)
