"""`NamedTuple`. Annotations are not evaluated, so the other names of `typing` need no meaning."""

from typing import Any

from xvmlib.builtins.text import snapshot
from xvmlib.builtins import tuples
from xvmlib.dataclasses import replace
from xvmlib.machine import class_of, field_names, make

TYPE_CHECKING = False


class NamedTuple(tuples.tuple):
    def _replace(self, **changes: Any) -> Any:
        return replace(self, **changes)

    @property
    def _fields(self) -> Any:
        return field_names(self)

    def _asdict(self: Any) -> Any:
        return dict(zip(field_names(self), self))

    def __show__(self, is_repr: bool) -> None:
        tuples.show_fields(self, field_names(self))

    def __snapshot__(self: Any) -> Any:
        return make(class_of(self), *tuple(snapshot(item) for item in self))


def TypeVar(*constraints: Any, **options: Any) -> None: ...


def cast(kind: Any, value: Any) -> Any:
    return value
