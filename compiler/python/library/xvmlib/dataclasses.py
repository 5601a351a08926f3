"""`@dataclass`. The compiler fills the fields of a class that has `Dataclass` as a base."""

from typing import Any

from xvmlib.builtins.text import snapshot
from xvmlib.builtins.tuples import ordered, show_fields
from xvmlib.machine import class_of, field_names, get, inherit, rebuild, record, refuse, wrong_type


def _values(instance: Any) -> Any:
    return tuple(get(instance, name) for name in field_names(instance))


class Dataclass:
    def __show__(self, is_repr: bool) -> None:
        show_fields(self)

    def __snapshot__(self) -> Any:
        return rebuild(class_of(self), field_names(self), tuple(snapshot(x) for x in _values(self)))


class Equal:
    def __eq__(self, other: Any) -> Any:
        return _values(self) == _values(other) if class_of(other) is class_of(self) else NotImplemented


def _compare(op: str, a: Any, b: Any) -> Any:
    return ordered(op, _values(a), _values(b)) if class_of(a) is class_of(b) else NotImplemented


class Ordered:
    def __lt__(self, other: Any) -> Any:
        return _compare("<", self, other)

    def __le__(self, other: Any) -> Any:
        return _compare("<=", self, other)

    def __gt__(self, other: Any) -> Any:
        return _compare(">", self, other)

    def __ge__(self, other: Any) -> Any:
        return _compare(">=", self, other)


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
class FieldDefault:
    make: Any


def field(*, default_factory: Any = None, **default: Any) -> Any:
    if len(default) == 0 and default_factory is not None:
        return FieldDefault(default_factory)
    if len(default) != 1 or default[0][0] != "default":
        refuse("`field` takes only `default` or `default_factory` in xvm", "set the attribute in `__post_init__`")
    return default[0][1]


def replace(obj: Any, /, **changes: Any) -> Any:
    names = field_names(obj)
    for name, _ in changes:
        if name not in names:
            wrong_type(f"{class_of(obj).__name__} has no field '{name}'")

    def value_of(name: str) -> Any:
        for changed, value in changes:
            if changed == name:
                return value
        return get(obj, name)

    return class_of(obj)(*tuple(value_of(name) for name in names))
