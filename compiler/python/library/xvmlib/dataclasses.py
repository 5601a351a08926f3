"""`@dataclass`. The compiler fills the fields of a class that has `Dataclass` as a base."""

from typing import Any

from xvmlib.builtins.text import snapshot
from xvmlib.builtins.tuples import Comparable, ordered, show_fields
from xvmlib.machine import class_of, field_names, get, has, inherit, rebuild, record, refuse, wrong_type


def _is_for(purpose: str, instance: Any, name: str) -> Any:
    declared = get(class_of(instance), name) if has(instance, name) else None
    return not isinstance(declared, FieldOptions) or get(declared, purpose)


def _names(purpose: str, instance: Any) -> Any:
    return tuple(name for name in field_names(instance) if _is_for(purpose, instance, name))


def _values(instance: Any) -> Any:
    return tuple(get(instance, name) for name in _names("compare", instance))


class Dataclass:
    def __show__(self, is_repr: bool) -> None:
        show_fields(self, _names("repr", self))

    def __snapshot__(self) -> Any:
        names = _names("repr", self)
        return rebuild(class_of(self), names, tuple(snapshot(get(self, name)) for name in names))


class Equal:
    def __eq__(self, other: Any) -> Any:
        return _values(self) == _values(other) if class_of(other) is class_of(self) else NotImplemented


class Ordered(Comparable):
    def __compare__(self, op: str, other: Any) -> Any:
        is_alike = class_of(other) is class_of(self)
        return ordered(op, _values(self), _values(other)) if is_alike else NotImplemented


class Frozen: ...


def dataclass(
    cls: Any = None, *, frozen: bool = False, order: bool = False, eq: bool = True, slots: bool = False, kw_only: bool = False
) -> Any:
    def decorate(cls: Any) -> Any:
        for base, is_wanted in ((Dataclass, True), (Equal, eq), (Ordered, order), (Frozen, frozen)):
            if is_wanted:
                inherit(cls, base)
        return cls

    return decorate if cls is None else decorate(cls)


@record
class FieldOptions:
    # Gives the default, if there is one.
    make: Any
    init: bool
    repr: bool
    compare: bool


def _pairs(keywords: Any) -> tuple[tuple[str, Any], ...]:
    """In the library, `**keywords` is a tuple of names and values."""
    return keywords


def field(
    *, default_factory: Any = None, init: bool = True, repr: bool = True, compare: bool = True, **default: Any
) -> Any:
    others = _pairs(default)
    if len(others) == 0:
        return FieldOptions(default_factory, init, repr, compare)
    if len(others) != 1 or others[0][0] != "default":
        refuse("`field` takes only `default`, `default_factory`, `init`, `repr` and `compare` in xvm", "leave the others out")
    return FieldOptions(lambda: others[0][1], init, repr, compare)


def replace(obj: Any, /, **changes: Any) -> Any:
    names = _names("init", obj)
    for name, _ in _pairs(changes):
        if name not in names:
            wrong_type(f"{class_of(obj).__name__} has no field '{name}'")

    def value_of(name: str) -> Any:
        for changed, value in _pairs(changes):
            if changed == name:
                return value
        return get(obj, name)

    return class_of(obj)(*tuple(value_of(name) for name in names))
