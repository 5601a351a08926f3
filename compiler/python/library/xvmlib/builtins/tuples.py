"""`tuple`, the comparison of sequences, and `type`."""

from typing import Any

from xvmlib.builtins import long_tuples
from xvmlib.builtins.iteration import is_same_item
from xvmlib.builtins.operators import as_index
from xvmlib.builtins.ranges import checked_index
from xvmlib.builtins.text import show_value, snapshot
from xvmlib.machine import (
    class_of,
    force,
    get,
    is_constant,
    lazy,
    refuse,
    show,
    tuple_of,
    type_name,
    unrolled,
    unsplit,
)
from xvmlib.numpy.arrays import ndarray
from xvmlib.numpy.dtypes import generic

# A constant range up to this length can become a tuple.
LONGEST = 64


@unsplit
def ordered(op: str, a: Any, b: Any) -> Any:
    if op == "<":
        return a < b
    if op == "<=":
        return a <= b
    return a > b if op == ">" else a >= b


def compare_items(op: str, a: Any, b: Any) -> Any:
    """Of two tuples or two lists."""
    if op == "==":
        return len(a) == len(b) and all(is_same_item(x, y) for x, y in zip(a, b))
    for x, y in zip(a, b):
        if not is_same_item(x, y):
            return ordered(op, x, y)
    return ordered(op, len(a), len(b))


class Comparable:
    """For a class that has `__compare__(op, other)`."""

    def __lt__(self: Any, other: Any) -> Any:
        return self.__compare__("<", other)

    def __le__(self: Any, other: Any) -> Any:
        return self.__compare__("<=", other)

    def __gt__(self: Any, other: Any) -> Any:
        return self.__compare__(">", other)

    def __ge__(self: Any, other: Any) -> Any:
        return self.__compare__(">=", other)


class tuple(Comparable):
    @lazy
    def __new__(cls, iterable: Any = ()) -> Any:
        if isinstance(iterable, range) and is_constant(iterable) and len(iterable) <= LONGEST:
            return tuple(iterable[k] for k in unrolled(len(iterable)))
        items = tuple_of(iterable)
        return long_tuples.tuple(iterable) if items is None else items

    def __class_getitem__(cls, key: Any) -> Any:
        """As an annotation of a shape, only its length matters."""
        return key if isinstance(key, tuple) else (key,)

    def __getitem__(self: Any, key: Any) -> Any:
        if isinstance(key, slice):
            return long_tuples.tuple(self)[key]
        index = checked_index(as_index(key), len(self), "tuple index out of range")
        if len(self) > 8:
            return force(list(self))[index]
        for k in unrolled(len(self) - 1):
            if index == k:
                return self[k]
        return self[-1]

    def __compare__(self, op: str, other: Any) -> Any:
        return compare_items(op, self, other) if isinstance(other, tuple) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return self.__compare__("==", other)

    def __mul__(self, times: Any) -> Any:
        return long_tuples.tuple(self) * times

    def count(self: Any, x: Any) -> Any:
        return sum(1 if is_same_item(item, x) else 0 for item in self)

    def index(self: Any, x: Any) -> Any:
        for position, item in enumerate(self):
            if is_same_item(item, x):
                return position
        raise ValueError("tuple.index(x): x not in tuple")

    def __show__(self: Any, is_repr: bool) -> None:
        show("(")
        for position, item in enumerate(self):
            show(", " if position > 0 else "")
            show_value(item, True)
        show(",)" if len(self) == 1 else ")")

    def __snapshot__(self: Any) -> Any:
        return tuple(snapshot(item) for item in self)


def show_fields(value: Any, names: Any) -> None:
    """As a dataclass or a `NamedTuple` prints."""
    show(class_of(value).__name__ + "(")
    for position, name in enumerate(names):
        show((", " if position > 0 else "") + name + "=")
        show_value(get(value, name), True)
    show(")")


class type:
    def __new__(cls, value: Any) -> Any:
        found = class_of(value)
        if found is None:
            refuse(f"the type of a {type_name(value)} is no value in xvm", "use `is None` or `callable`")
        return found

    def __show__(self: Any, is_repr: bool) -> None:
        name = self.__name__
        if self is ndarray or issubclass(self, generic):
            name = "numpy." + ("bool" if name == "bool_" else name)
        elif self not in (bool, int, float, complex, str, tuple, list, dict, set, range):
            refuse("this class cannot be printed", "print its `__name__`")
        show("<class '" + name + "'>")
