"""The attributes of an object, by their names."""

from collections.abc import Callable
from typing import Any

from xvmlib import machine
from xvmlib.dataclasses import Dataclass, FieldOptions
from xvmlib.machine import class_of, field_if_set, field_names, get, has, is_library, refuse, type_name


def is_programs(x: Any) -> bool:
    """Whether it is an instance of one of the program's own classes."""
    return class_of(x) is not None and not is_library(class_of(x))


def held_names(x: Any) -> tuple[Any, ...]:
    """Those of all the fields that it may have, declared or not."""
    return machine.stored_names(x) if isinstance(x, Dataclass) else field_names(x)


def held_fields(x: Any) -> tuple[Any, ...]:
    """For each of `held_names`, the field in a tuple, which is empty if it has not been assigned."""
    return tuple(field_if_set(x, name) for name in held_names(x))


def converted(fields: Any, convert: Callable[[Any], Any]) -> tuple[Any, ...]:
    return tuple(_converted(field, convert) for field in fields)


def _converted(field: Any, convert: Callable[[Any], Any]) -> Any:
    return tuple(convert(value) for value in field)


def hasattr(obj: Any, name: Any, /) -> bool:
    if has(obj, name) and is_programs(obj) and not isinstance(get(class_of(obj), name), FieldOptions):
        # A property runs.
        get(obj, name)
        return True
    # CPython's own types, and every object, have attributes that xvm lacks.
    if not is_programs(obj) or name.startswith("__"):
        refuse(f"xvm cannot tell whether a '{type_name(obj)}' has `{name}`", "use `isinstance`")
    return _is_set(field_if_set(obj, name))


def _is_set(field: Any) -> bool:
    return len(field) == 1


def getattr(obj: Any, name: Any, /, *default: Any) -> Any:
    if len(default) > 1:
        machine.wrong_type("getattr expected at most 3 arguments")
    if not is_programs(obj):
        refuse(f"`getattr` of a '{type_name(obj)}' is not supported", "write the attribute after a dot")
    return default[0] if len(default) == 1 and not hasattr(obj, name) else get(obj, name)
