"""Makes the containers and objects that a call hands back, and changes those that it was given."""

import collections
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from xvm._names import mangled


class Host:
    """What a program knows of this process only by label."""

    def __init__(self) -> None:
        self.constants: dict[str, Any] = {}
        # What assigns each variable that the call may assign.
        self.setters: dict[str, Callable[[Any], None]] = {}

    def builder(self, objects: list[Any]) -> "Builder":
        return Builder(self, objects)


class Builder:
    """`objects` are those that the call was given, by id. `xvmlib/xvm/passing.py` writes the labels."""

    def __init__(self, host: Host, objects: list[Any]) -> None:
        self._host, self._objects = host, objects

    def build(self, label: str, id: int, items: list[Any]) -> Any:
        kind, *details = label.split()
        given: Any = self._objects[id] if 0 <= id < len(self._objects) else None
        known = self._host.constants.get(details[0]) if details else None
        match kind:
            case "constant" if details[0] in self._host.constants:
                return known
            case "constant" | "function":
                raise TypeError("a compiled call cannot hand back this function; return the values that it needs")
            case "assigned":
                return self._host.setters[details[0]](items[0])
            case "tuple":
                return tuple.__new__(known or collections.namedtuple(details[1], details[2:]), items)
            case "object":
                return _with_fields(object.__new__(known) if given is None and known else given, details[1:], items)
            case "range" | "slice" | "dtype":
                return {"range": range, "slice": slice, "dtype": np.dtype}[kind](*items)
            case "frozenset":
                return frozenset(items) if given is None else given
            case "list" if given is None:
                return items
            case "list":
                given[:] = items
                return given
            case "set" | "dict" | "Counter" | "defaultdict" | "deque":
                return _refilled(kind, given, items)
        from xvm._generators import restore

        return restore(kind, given, items)


def _with_fields(instance: Any, names: list[str], fields: list[tuple[Any, ...]]) -> Any:
    """Each field is its value in a tuple, or `()` if it is not set."""
    instance = types.SimpleNamespace() if instance is None else instance
    for name, field in zip(names, fields):
        for value in field:
            object.__setattr__(instance, mangled(name, type(instance)), value)
    return instance


def _refilled(kind: str, container: Any, items: list[Any]) -> Any:
    setting, items = items if kind in ("defaultdict", "deque") else (None, items)
    if container is None:
        makers: dict[str, Callable[[], Any]] = {
            "set": set,
            "dict": dict,
            "Counter": collections.Counter,
            "defaultdict": lambda: collections.defaultdict(setting),
            "deque": lambda: collections.deque((), setting),
        }
        container = makers[kind]()
    container.clear()
    if isinstance(container, dict):
        dict.update(container, items)
    else:
        (container.update if kind == "set" else container.extend)(items)
    return container
