"""The state of a program that is being written, and the choice among the rules that extend it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from random import Random
from typing import Any

from generator import kinds
from generator.kinds import BOOL, COMPLEX, FLOAT, INT, Array, Kind, Record, Scalar

Lines = list[str]

# Above these counts, code has no prints and no loops, and then no operations on whole arrays.
WARM, HOT = 12, 200
LARGE = 100

EXPRESSIONS: dict[type, list[tuple[Callable, float]]] = {}
LITERALS: dict[type, Callable] = {}
STATEMENTS: list[tuple[Callable, float]] = []


def expression(weight: float, *classes: type) -> Callable:
    """Registers a rule that gives an expression of a kind, or `None` where it does not apply."""

    def register(rule: Callable) -> Callable:
        for it in classes or Kind.__args__:
            EXPRESSIONS.setdefault(it, []).append((rule, weight))
        return rule

    return register


def literal(cls: type) -> Callable:
    """Registers the rule that makes a new value, and always applies."""

    def register(rule: Callable) -> Callable:
        LITERALS[cls] = rule
        return expression(1, cls)(rule)

    return register


def statement(weight: float) -> Callable:
    """Registers a rule that gives lines, or `None` where it does not apply."""

    def register(rule: Callable) -> Callable:
        STATEMENTS.append((rule, weight))
        return rule

    return register


def indented(lines: Lines) -> Lines:
    return ["    " + line for line in lines]


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Kind
    assignable: bool = True
    writable: bool = True
    """Whether what it refers to may be changed."""


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Variable, ...]
    defaults: int
    result: Kind
    repeats: int
    """How often it may be called."""
    is_pure: bool
    owner: Record | None = None


@dataclass
class Scope:
    variables: list[Variable] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    repeats: int = 1
    """How often this code may run."""
    nesting: int = 0
    is_pure: bool = False
    """Whether it must change nothing that was made outside it."""
    can_break: bool = False
    result: Kind | None = None
    """What a `return` here gives."""
    locals_from: int | None = None
    """In a function, the number of the first variable that is its own."""


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.scope = Scope()
        self.records: list[Record] = []
        self.captured: set[str] = set()
        self.statements_left = self.random.randint(15, 30)
        self.depth_left = 2
        self.numbers = count()
        # Few types and lengths in one program, so that its values fit each other.
        self.dtypes = [
            self.pick([kinds.FLOAT64, kinds.INT64]),
            *self.random.sample(list(kinds.DTYPES.values()), self.random.randint(0, 2)),
        ]
        self.lengths = [self.random.randint(1, 4), self.random.randint(3, 7)]
        self.array_share = self.pick([0, 0.3, 0.5, 0.8])
        self.risk = self.pick([0, 0, 0.1, 0.5])

    def pick(self, items: Sequence) -> Any:
        """`None` if there are none."""
        return self.random.choice(items) if items else None

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def dares(self) -> bool:
        """Whether to leave out a guard against an exception."""
        return self.chance(self.risk)

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.numbers)}"

    def scalar_kind(self, families: str = "biufc") -> Scalar:
        choices = [INT, FLOAT] * 4 + [BOOL] * 2 + [COMPLEX] + self.dtypes * 2
        return self.pick([it for it in choices if it.family in families])

    def array_kind(self) -> Array:
        if self.scope.repeats == 1 and self.chance(0.08):
            shape = self.pick([(1500,), (700,), (40, 30), (3, 400)])
        else:
            shape = tuple(self.pick(self.lengths) for _ in range(self.pick([1, 1, 1, 2, 2, 3])))
        return Array(self.pick(self.dtypes), shape)

    def kind(self, nesting: int = 2) -> Kind:
        if self.scope.repeats <= HOT and self.chance(self.array_share):
            return self.array_kind()
        if nesting == 0 or self.scope.repeats > HOT or self.chance(0.55):
            return self.scalar_kind()
        item = self.kind(nesting - 1)
        choices = [kinds.List(item), kinds.List(INT), kinds.Dict(item), *self.records * 2]
        choices.append(kinds.Tuple((item, self.scalar_kind())))
        if nesting == 2:
            choices += [kinds.Number(), kinds.Maybe(item), kinds.Set()]
        return self.pick(choices)

    def variables(self, cls: type = object, **wanted: Any) -> list[Variable]:
        return [
            it
            for it in self.scope.variables
            if isinstance(it.kind, cls) and all(getattr(it, k) == v for k, v in wanted.items())
        ]

    def declare(self, kind: Kind, prefix: str = "v", **rights: bool) -> str:
        rights.setdefault("writable", not self.scope.is_pure)
        self.scope.variables.append(Variable(self.name(prefix), kind, **rights))
        return self.scope.variables[-1].name

    def restrict(self, **rights: bool) -> None:
        self.scope.variables = [replace(it, **rights) for it in self.scope.variables]

    @contextmanager
    def inner(self, repeats: int = 1, **changes: Any) -> Iterator[None]:
        outer = self.scope
        self.scope = replace(
            outer,
            variables=list(outer.variables),
            functions=list(outer.functions),
            repeats=outer.repeats * repeats,
            nesting=outer.nesting + 1,
            **changes,
        )
        yield
        self.scope = outer

    def apply(self, rules: list[tuple[Callable, float]], *arguments: Any) -> Any:
        functions, weights = zip(*rules)
        while not (text := self.random.choices(functions, weights)[0](self, *arguments)):
            pass
        return text

    def leaf(self, kind: Kind) -> str:
        variable = self.pick(self.variables(kind=kind))
        if variable and self.chance(0.85):
            return variable.name
        return LITERALS[type(kind)](self, kind)

    def expr(self, kind: Kind) -> str:
        """Its text needs no parentheses, wherever it is put."""
        if self.depth_left <= 0 or self.chance(0.15):
            return self.leaf(kind)
        self.depth_left -= 1
        text = self.apply(EXPRESSIONS[type(kind)], kind)
        self.depth_left += 1
        return text

    def statement(self) -> Lines:
        self.statements_left -= 1
        return self.apply(STATEMENTS)

    def statements(self, most: int = 3) -> Lines:
        return [line for _ in range(self.random.randint(1, most)) for line in self.statement()]

    def block(self) -> Lines:
        with self.inner():
            return indented(self.statements(2))

    def may_nest(self) -> bool:
        return self.scope.nesting < 3 and self.statements_left > 0
