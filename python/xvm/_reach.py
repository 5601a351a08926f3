"""Follows all that a call can reach, and writes the entry that makes it."""

import functools
import importlib.util
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from types import CellType, FunctionType, ModuleType
from typing import Any, NamedTuple

from xvm import _classes, _library, _sources
from xvm._entry import Entry, Parts, Unit, Unusable, constant, tuple_text
from xvm._function import Function
from xvm._names import unmangled
from xvm._shapes import Shapes

_MISSING = object()
_NO_SOURCE = "define it in a file or a notebook's cell; if its file has changed since it was imported, import it again"


@dataclass
class Facts:
    """What is known only once all code has been seen. A walk that learns one too late is made again."""

    attributes: set[str] = field(default_factory=set)
    assigned: set[str] = field(default_factory=set)
    together: list[dict[int, Any]] = field(default_factory=list)


class Place(NamedTuple):
    """A global, a cell or a member of a class."""

    name: str
    # For its value at the end of the call.
    expression: str
    setter: Callable[[Any], None]


def _is_compiled(value: Any) -> bool:
    return isinstance(value, Function) or type(value).__module__.startswith("numba.") and hasattr(value, "py_func")


def _title(value: Any) -> str:
    if isinstance(value, ModuleType):
        return f"`{value.__name__}`"
    name, module = getattr(value, "__name__", None), getattr(value, "__module__", None)
    if not callable(value) or not isinstance(name, str):
        return f"a '{type(value).__name__}'"
    return f"`{name}`" if module in (None, "builtins", "__main__") else f"`{module}.{name}`"


class Reach:
    def __init__(self, entry: Entry, facts: Facts) -> None:
        self._entry, self._facts = entry, facts
        self._shapes = Shapes(entry, self, facts.together)
        # The entry's variable for each function, class and module by its id, and for each global and cell.
        self._variables: dict[Any, str] = {}
        # A function finds its globals when it runs, so they are read last. That also lets it recurse.
        self._pending: deque[Callable[[], None]] = deque()
        self._places: list[Place] = []
        self._left_out: set[str] = set()
        self._compiled_in: set[str] = set()
        self._open_packages: set[str] = set()

    def take(self, source: Parts, value: Any, name: str, may_compile_in: bool = False) -> str:
        """The expression for what each call finds at the source."""
        is_constant = may_compile_in and name.isupper() and name not in self._facts.assigned
        self._compiled_in |= {name} if is_constant else set()
        try:
            shape = self._shapes.of([value], is_constant)
        except Unusable as why:
            shape = constant(("same", value), self.obstacle(value, why, f"`{name}`"))
        return self._entry.read(source, shape)

    def finish(self) -> bool:
        """Whether the walk has known all the facts that it needed."""
        while self._pending:
            self._pending.popleft()()
        return self._left_out.isdisjoint(self._facts.attributes) and self._compiled_in.isdisjoint(self._facts.assigned)

    def write_end(self, result: str) -> None:
        entry, places = self._entry, [it for it in self._places if it.name in self._facts.assigned]
        entry.host.setters = {str(number): it.setter for number, it in enumerate(places)}
        values = tuple_text(it.expression for it in places)
        tables = tuple_text(f"_t{position}" for position in range(len(entry.tables)))
        entry.lines.append(f"_xvm.finish(_given, {result}, {tables}, {tuple(entry.host.setters)!r}, {values})")

    def obstacle(self, value: Any, why: Unusable, title: str | None = None) -> str:
        label, (reason, advice) = self._entry.label(value), why.args
        message = f"{title or _title(value)} cannot be used in compiled code: {reason}"
        return self._entry.assign(f"_xvm.unusable({label}, {message!a}, {advice!a}, {label!r})")

    def is_data_class(self, cls: type) -> bool:
        with suppress(Unusable):
            _classes.check(cls)
            is_foreign = self._is_closed(cls.__module__) or issubclass(cls, BaseException)
            return not is_foreign or _classes.is_named_tuple(cls)
        return False

    def _is_closed(self, module: Any) -> bool:
        return (
            isinstance(module, str)
            and module.partition(".")[0] not in self._open_packages
            and _library.is_closed(module)
        )

    def variable_for(self, value: Any) -> str:
        if id(value) not in self._variables:
            try:
                self._variables[id(value)] = self._define(value)
            except Unusable as why:
                self._variables[id(value)] = self.obstacle(value, why)
        return self._variables[id(value)]

    def _held(self, value: Any) -> str:
        """The variable for what stays in its place, such as a default."""
        return self._entry.assign(self.take(("object", value), value, "a default"))

    def _define(self, value: Any) -> str:
        entry = self._entry
        if _is_compiled(value):
            package = str(getattr(value.py_func, "__module__", "")).partition(".")[0]
            self._open_packages |= {package} - set(_library.MODULES)
            return self._held(value.py_func)
        if isinstance(value, FunctionType) and not self._is_closed(value.__globals__.get("__name__")):
            return self._function(value)
        if found := _library.name_of(value):
            name = entry.module(found[0]) + (f".{found[1]}" if found[1] else "")
            return entry.assign(f"_xvm.labelled({name}, {entry.label(value)!r})")
        if isinstance(value, ModuleType) and not self._is_closed(value.__name__):
            return self._module(value)
        if isinstance(value, type) and (not self._is_closed(value.__module__) or _classes.is_named_tuple(value)):
            return self._class(value)
        return self._wrapper(value)

    def _wrapper(self, value: Any) -> str:
        entry, owner = self._entry, getattr(value, "__self__", None)
        if type(value) is functools.partial:
            parts = [
                *map(self._held, (value.func, *value.args)),
                *(f"{k}={self._held(it)}" for k, it in value.keywords.items()),
            ]
            return entry.assign(f"{entry.module('functools')}.partial({', '.join(parts)})")
        if type(value).__name__ == "_lru_cache_wrapper":
            settings = tuple(value.cache_parameters().values())
            return entry.assign(f"{entry.module('functools')}.lru_cache{settings}({self._held(value.__wrapped__)})")
        if type(value).__name__ in ("method", "builtin_function_or_method") and not isinstance(
            owner, (ModuleType, type(None))
        ):
            function = getattr(value, "__func__", None)
            if isinstance(function, (FunctionType, Function)) and not self._is_closed(function.__module__):
                return entry.assign(f"{entry.module('functools')}.partial({self._held(function)}, {self._held(owner)})")
            return entry.assign(f"{self._held(owner)}.{value.__name__}")
        if not callable(value) and not isinstance(value, ModuleType) and not self._is_closed(type(value).__module__):
            _classes.check(type(value))
        raise Unusable("xvm does not have it", "use it outside the compiled function, and pass in numbers or arrays")

    def _link(self, key: Any, source: Parts, value: Any, name: str, setter: Callable[[Any], None]) -> str:
        """The variable for a global or a cell."""
        if key not in self._variables:
            variable = self._variables[key] = self._entry.new_variable()
            # The program hands back `None` for one that it has left unbound.
            assign = setter if value is not _MISSING else lambda it: None if it is None else setter(it)
            self._places.append(Place(name, f"_xvm.variable({variable!r})", assign))
            if value is _MISSING:
                self._entry.check(source, ("missing",))
            else:
                self._pending.append(
                    lambda: self._entry.lines.append(f"{variable} = {self.take(source, value, name, True)}")
                )
        return self._variables[key]

    def _global(self, namespace: dict[str, Any], name: str) -> str:
        value, setter = namespace.get(name, _MISSING), functools.partial(namespace.__setitem__, name)
        return self._link((id(namespace), name), ("item", namespace, name), value, name, setter)

    def _cell(self, cell: CellType, name: str) -> str:
        value = _MISSING
        with suppress(ValueError):
            value = cell.cell_contents
        setter = functools.partial(setattr, cell, "cell_contents")
        return self._link((id(cell), ""), ("attribute", cell, "cell_contents"), value, name, setter)

    def _unit(self, value: Any, unit: Unit) -> str:
        self._entry.units.append(unit)
        return self._entry.assign(f"_xvm.define({len(self._entry.units) - 1}, {self._entry.label(value)!r})")

    def _function(self, function: FunctionType) -> str:
        if (source := _sources.find(function)) is None:
            raise Unusable("its source cannot be found", _NO_SOURCE)
        code, names, namespace = function.__code__, source.names, function.__globals__
        self._facts.attributes |= names.attributes
        self._facts.assigned |= names.assigned | names.assigned_attributes
        unit = Unit(str(namespace.get("__name__")), source)
        for name in ("__code__", "__defaults__", "__kwdefaults__")[: 2 + (code.co_kwonlyargcount > 0)]:
            self._entry.check(("attribute", function, name), ("same", getattr(function, name)))
        for name, default in zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ())):
            unit.links[f".{name}"] = self._entry.assign(self.take(("object", default), default, name))
        for name, default in (function.__kwdefaults__ or {}).items():
            unit.links[f".{name}"] = self._entry.assign(
                self.take(("item", function.__kwdefaults__, name), default, name)
            )
        for name in names.globals:
            variable = self._global(namespace, name)
            unit.links |= {name: variable} if name in namespace or name in names.assigned else {}
        unit.links |= {name: self._cell(cell, name) for name, cell in zip(code.co_freevars, function.__closure__ or ())}
        for name, level in sorted(names.imports):
            self._import(name, level, namespace)
        return self._unit(function, unit)

    def _import(self, name: str, level: int, namespace: dict[str, Any]) -> None:
        """Makes a module of the user's known, which a function imports when it runs."""
        with suppress(ImportError, ValueError):
            name = importlib.util.resolve_name("." * level + name, namespace.get("__package__"))
            package = name.partition(".")[0]
            origin = getattr(importlib.util.find_spec(package), "origin", None) or ""
            if package in sys.modules or not origin.startswith((sys.prefix, sys.base_prefix)):
                importlib.import_module(name)
                self._facts.attributes |= set(name.split("."))
                self.variable_for(sys.modules[package])
                self.variable_for(sys.modules[name])

    def _is_wanted(self, name: str) -> bool:
        is_wanted = name in self._facts.attributes
        self._left_out |= set() if is_wanted else {name}
        return is_wanted

    def _module(self, module: ModuleType) -> str:
        namespace = vars(module)
        links = {name: self._global(namespace, name) for name in list(namespace) if self._is_wanted(name)}
        return self._unit(module, Unit(module.__name__, None, links))

    def _class(self, cls: Any) -> str:
        _classes.check(cls)
        entry, namespace = self._entry, vars(cls)
        variable = self._variables[id(cls)] = entry.new_variable()
        members = _classes.members(cls)
        names = [name for name in members if name.startswith("__") or self._is_wanted(name)]
        entry.check(("length", namespace), ("equal", len(namespace)))
        for name in names:
            if isinstance(members[name], (property, staticmethod, classmethod)):
                entry.check(("item", namespace, name), ("same", members[name]))

        def read(name: str) -> str:
            if not callable(members[name]):
                self._places.append(
                    Place(name, f"{variable}.{unmangled(name, cls)}", functools.partial(setattr, cls, name))
                )
            return entry.assign(self.take(("item", namespace, name), members[name], name, True))

        _classes.define(cls, variable, names, entry, self._held, read)
        return variable
