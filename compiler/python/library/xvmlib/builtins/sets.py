"""`set` and `frozenset`, and the operators that they share with the views of a dict."""

from typing import Any

from xvmlib.builtins.hashing import Table, hash_of, key_error
from xvmlib.builtins.text import show_value
from xvmlib.machine import lazy, show, type_name, wrong_type


class SetOperators:
    """For a class that has `len`, `in` and iteration."""

    def __eq__(self: Any, other: Any) -> bool:
        return isinstance(other, SetOperators) and _is_same(self, other)

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __le__(self: Any, other: Any) -> bool:
        return _is_within(self, _operand(self, "<=", other))

    def __lt__(self: Any, other: Any) -> bool:
        return len(self) < len(_operand(self, "<", other)) and _is_within(self, other)

    def __ge__(self: Any, other: Any) -> bool:
        return _is_within(_operand(self, ">=", other), self)

    def __gt__(self: Any, other: Any) -> bool:
        return len(self) > len(_operand(self, ">", other)) and _is_within(other, self)

    def __or__(self, other: Any) -> Any:
        return _like(self, _as_set(self).union(_operand(self, "|", other)))

    def __and__(self, other: Any) -> Any:
        return _like(self, _common(self, _operand(self, "&", other)))

    def __sub__(self, other: Any) -> Any:
        return _like(self, _only_in(self, _operand(self, "-", other)))

    def __xor__(self, other: Any) -> Any:
        return _like(self, _as_set(self).symmetric_difference(_operand(self, "^", other)))

    @lazy
    def isdisjoint(self: Any, other: Any) -> bool:
        for item in other:
            if item in self:
                return False
        return True


class Members(Table, SetOperators):
    """What sets and frozen sets both have."""

    @lazy
    def __init__(self, items: Any = ()) -> None:
        self.start_empty()
        for item in items:
            self._include(item)

    def _include(self, item: Any) -> None:
        code = hash_of(item)
        if self.find(item, code) < 0:
            self.append_key(item, code)

    def __show__(self, is_repr: bool) -> None:
        if len(self) == 0:
            show(f"{type_name(self)}()")
        else:
            show("{{" if isinstance(self, set) else "frozenset({{")
            show_items(self)
            show("}}" if isinstance(self, set) else "}})")

    def __snapshot__(self) -> Any:
        return self.copy()

    def copy(self) -> Any:
        return type(self)(self)

    @lazy
    def union(self, *others: Any) -> Any:
        result = set(self)
        result.update(*others)
        return _like(self, result)

    @lazy
    def intersection(self, *others: Any) -> Any:
        if len(others) == 0:
            return self.copy()
        result = _common(self, _as_set(others[0]))
        result.intersection_update(*others[1:])
        return _like(self, result)

    @lazy
    def difference(self, *others: Any) -> Any:
        result = set(self)
        result.difference_update(*others)
        return _like(self, result)

    @lazy
    def symmetric_difference(self, other: Any) -> Any:
        result = set(self)
        result.symmetric_difference_update(other)
        return _like(self, result)

    @lazy
    def issubset(self, other: Any) -> bool:
        return _is_within(self, _as_set(other))

    @lazy
    def issuperset(self, other: Any) -> bool:
        return _is_within(other, self)


class frozenset(Members):
    def clear(self) -> None:
        wrong_type("'frozenset' object has no attribute 'clear'")


class set(Members):
    def add(self, item: Any) -> None:
        self._include(item)

    def __ior__(self, other: Any) -> "set":
        self.update(_operand(self, "|=", other))
        return self

    def __iand__(self, other: Any) -> "set":
        self.intersection_update(_operand(self, "&=", other))
        return self

    def __isub__(self, other: Any) -> "set":
        self.difference_update(_operand(self, "-=", other))
        return self

    def __ixor__(self, other: Any) -> "set":
        self.symmetric_difference_update(_operand(self, "^=", other))
        return self

    def discard(self, item: Any) -> None:
        entry = self.entry_of(item)
        if entry >= 0:
            self.delete_entry(entry)

    def remove(self, item: Any) -> None:
        entry = self.entry_of(item)
        if entry < 0:
            raise key_error(item)
        self.delete_entry(entry)

    def pop(self) -> Any:
        if len(self) == 0:
            raise KeyError("pop from an empty set")
        item = self.key_at(self.first_entry)
        self.delete_entry(self.first_entry)
        return item

    @lazy
    def update(self, *others: Any) -> None:
        for other in others:
            for item in other:
                self.add(item)

    @lazy
    def intersection_update(self, *others: Any) -> None:
        for other in others:
            self.difference_update(_only_in(self, _as_set(other)))

    @lazy
    def difference_update(self, *others: Any) -> None:
        for other in others:
            # A copy, as the other may be this set.
            for item in list(other):
                self.discard(item)

    @lazy
    def symmetric_difference_update(self, other: Any) -> None:
        for item in set(other):
            if item in self:
                self.discard(item)
            else:
                self.add(item)


@lazy
def show_items(items: Any) -> None:
    is_first = True
    for item in items:
        if not is_first:
            show(", ")
        is_first = False
        show_value(item, True)


def _operand(left: Any, symbol: str, right: Any) -> Any:
    if isinstance(right, SetOperators):
        return right
    if isinstance(left, Members) or symbol in ("<", "<=", ">", ">="):
        wrong_type(
            f"unsupported operand type(s) for {symbol}: "
            f"'{type_name(left)}' and '{type_name(right)}'",
            "make a set of the second",
        )
    return set(right)


def _like(left: Any, result: set) -> Any:
    """An operation gives the class of its left operand."""
    return frozenset(result) if isinstance(left, frozenset) else result


@lazy
def _as_set(items: Any) -> set:
    return items if isinstance(items, set) else set(items)


@lazy
def _is_within(items: Any, container: Any) -> bool:
    for item in items:
        if item not in container:
            return False
    return True


def _is_same(first: Any, second: Any) -> bool:
    return len(first) == len(second) and _is_within(first, second)


def _common(first: Any, second: Any) -> set:
    """Takes its items from the smaller, as CPython does."""
    result = set()
    if len(first) < len(second):
        result.update(item for item in first if item in second)
    else:
        result.update(item for item in second if item in first)
    return result


def _only_in(first: Any, second: Any) -> set:
    return set(item for item in first if item not in second)
