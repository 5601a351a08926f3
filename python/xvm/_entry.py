"""The module that a call's program starts with, and the checks that keep that program true."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from xvm._objects import Host
from xvm._sources import Source

# A source of a value, or a pattern for it. `pattern.rs` reads them.
Parts = tuple[Any, ...]


class Shape(NamedTuple):
    """How values of one type reach the program."""

    pattern: Parts
    # How many of the call's numbers each takes.
    width: int
    # The expression for the value, from that for its position among the numbers.
    read: Callable[[str], str]


def constant(pattern: Parts, expression: str) -> Shape:
    return Shape(pattern, 0, lambda at: expression)


class Unusable(Exception):
    """Why a value cannot be given to compiled code, and what to do instead."""


@dataclass
class Unit:
    """One of this process's functions or modules. Each of its names stands for a variable of the entry."""

    module: str
    source: Source | None
    links: dict[str, str] = field(default_factory=dict)


class Entry:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.lines: list[str] = []
        self.steps: list[tuple[Parts, Parts]] = []
        self.tables: list[Parts] = []
        self.units: list[Unit] = []
        self.elements: set[str] = set()
        self._imports: set[str] = set()
        self._numbers = self._variables = 0

    def new_variable(self) -> str:
        self._variables += 1
        return f"_v{self._variables}"

    def assign(self, expression: str) -> str:
        variable = self.new_variable()
        self.lines.append(f"{variable} = {expression}")
        return variable

    def module(self, name: str) -> str:
        """The variable for one of the library's."""
        variable = f"_{name.replace('.', '_')}_module"
        self._imports.add(f"import {name} as {variable}")
        return variable

    def label(self, value: Any) -> str:
        label = str(len(self.host.constants))
        self.host.constants[label] = value
        return label

    def check(self, source: Parts, pattern: Parts) -> None:
        self.steps.append((source, pattern))

    def read(self, source: Parts, shape: Shape) -> str:
        """The expression for what each call finds at the source."""
        self.check(source, shape.pattern)
        self._numbers += shape.width
        return shape.read(f"_first + {self._numbers - shape.width}")

    def text(self) -> str:
        start = [
            "import _xvm",
            *sorted(self._imports),
            f"_given = _xvm.inputs({', '.join(map(repr, sorted(self.elements)))})",
            f"_first = {1 + 2 * len(self.tables)}",
        ]
        return "\n".join([*start, *self.lines, ""])


def tuple_text(items: Any) -> str:
    return "(" + "".join(f"{item}, " for item in items) + ")"
