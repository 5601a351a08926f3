"""Writes one of this process's classes as the statement that defines it."""

import dataclasses
import keyword
from collections.abc import Callable
from types import FunctionType
from typing import Any

from xvm import _library
from xvm._entry import Entry, Unusable
from xvm._names import unmangled


def is_named_tuple(cls: type) -> bool:
    return cls.__bases__ == (tuple,) and hasattr(cls, "_fields")


def check(cls: type) -> None:
    if issubclass(cls, BaseException):
        if len(cls.__bases__) > 1 or any(isinstance(it, FunctionType) for it in vars(cls).values()):
            raise Unusable("an exception may have only one base, and no methods", "raise a plain one, with a message")
    elif type(cls) is not type or cls.__bases__ != (object,) and not is_named_tuple(cls):
        raise Unusable(
            "inheritance is not supported", "keep the other object in a field, or write the shared code as a function"
        )


def _is_generated(member: Any) -> bool:
    function = getattr(member, "__func__", member)
    if not isinstance(function, FunctionType):
        return False
    return function.__code__.co_filename == "<string>" or _library.is_closed(function.__globals__.get("__name__", ""))


def members(cls: type) -> dict[str, Any]:
    """What its statement defines, apart from the fields of a dataclass or a named tuple."""
    fields = [*getattr(cls, "__dataclass_fields__", ())]
    fields += [*cls._fields, "_fields", "_field_defaults"] if is_named_tuple(cls) else []  # type: ignore[attr-defined]
    return {
        name: it
        for name, it in vars(cls).items()
        if name not in fields or name not in {it.name for it in _data_fields(cls)} and not is_named_tuple(cls)
        if not _is_generated(it) and type(it).__name__ != "member_descriptor" and name.isidentifier()
        if not name.startswith("__") or callable(it) and not name.startswith("__annotat")
    }


def _data_fields(cls: type) -> tuple[dataclasses.Field[Any], ...]:
    return dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()


def _field_lines(cls: Any, entry: Entry, take: Callable[[Any], str]) -> list[str]:
    if is_named_tuple(cls):
        defaults = cls._field_defaults
        return [f"{name}: int" + (f" = {take(defaults[name])}" if name in defaults else "") for name in cls._fields]
    lines = []
    for it in _data_fields(cls):
        given = {"default": it.default, "default_factory": it.default_factory}
        settings = [f"{name}={take(value)}" for name, value in given.items() if value is not dataclasses.MISSING]
        settings += [f"{name}={bool(getattr(it, name))}" for name in ("init", "repr", "compare")]
        lines.append(f"{it.name}: int = {entry.module('dataclasses')}.field({', '.join(settings)})")
    return lines


def _member_lines(name: str, member: Any, take: Callable[[Any], str], read: Callable[[], str]) -> list[str]:
    if isinstance(member, (staticmethod, classmethod)):
        return [f"{name} = {type(member).__name__}({take(member.__func__)})"]
    if not isinstance(member, property):
        return [f"{name} = {read()}"]
    setter = [f"@{name}.setter", f"def {name}(self, value): {take(member.fset)}(self, value)"] if member.fset else []
    return [f"{name} = property({take(member.fget)})", *setter]


def define(
    cls: Any, variable: str, names: list[str], entry: Entry, take: Callable[[Any], str], read: Callable[[str], str]
) -> None:
    """With the members of these names. `take` gives the variable for a value, and `read` for a member."""
    body = _field_lines(cls, entry, take)
    for name in names:
        body += _member_lines(unmangled(name, cls), vars(cls)[name], take, lambda: read(name))  # noqa: B023
    base = (
        f"{entry.module('typing')}.NamedTuple"
        if is_named_tuple(cls)
        else take(cls.__base__)
        if cls.__base__ is not object
        else ""
    )
    if dataclasses.is_dataclass(cls):
        settings = (f"{name}={getattr(vars(cls)['__dataclass_params__'], name)}" for name in ("frozen", "order", "eq"))
        entry.lines.append(f"@{entry.module('dataclasses')}.dataclass({', '.join(settings)})")
    # It prints with its own name.
    own = cls.__name__ if cls.__name__.isidentifier() and not keyword.iskeyword(cls.__name__) else "Object"
    entry.lines += [f"class {own}({base}):", *(f"    {line}" for line in body or ["pass"])]
    entry.lines += [f"{variable} = _xvm.labelled({own}, {entry.label(cls)!r})", f"del {own}"]
