"""`defaultdict` and `Counter`."""

from collections.abc import Callable, Iterator
from typing import Any

from xvmlib.builtins.dicts import dict
from xvmlib.builtins.hashing import key_error
from xvmlib.machine import lazy, refuse, show, type_name


class defaultdict(dict):
    @lazy
    def __init__(self, default_factory: Any = None, items: Any = ()) -> None:
        dict.__init__(self, items)
        self.default_factory = default_factory

    def new_empty(self) -> "defaultdict":
        return defaultdict(self.default_factory)

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise key_error(key)
        value = self.default_factory()
        self[key] = value
        return value

    def __show__(self, is_repr: bool) -> None:
        factory = self.default_factory
        if factory is None:
            show("defaultdict(None, ")
        elif factory in (bool, int, float, list, set, dict):
            show(f"defaultdict(<class '{type_name(factory())}'>, ")
        else:
            refuse("this `defaultdict` would print the address of its factory", "print `dict(…)`")
        dict.__show__(self, is_repr)
        show(")")


class Counter(dict):
    @lazy
    def __init__(self, items: Any = None) -> None:
        dict.__init__(self)
        if isinstance(items, dict):
            dict.update(self, items)
        else:
            self.update(items)

    def new_empty(self) -> "Counter":
        return Counter()

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def __show__(self, is_repr: bool) -> None:
        show("Counter(")
        if len(self) != 0:
            dict(self.most_common()).__show__(is_repr)
        show(")")

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Counter):
            return dict.__eq__(self, other)
        return self <= other and other <= self

    def __le__(self, other: "Counter") -> bool:
        for key in _keys_of_both(self, other):
            if not self[key] <= other[key]:
                return False
        return True

    def __ge__(self, other: "Counter") -> bool:
        return other <= self

    def __add__(self, other: "Counter") -> "Counter":
        return _combined(self, other, lambda a, b: a + b)

    def __sub__(self, other: "Counter") -> "Counter":
        return _combined(self, other, lambda a, b: a - b)

    def __or__(self, other: Any) -> "Counter":
        return _combined(self, other, lambda a, b: b if a < b else a)

    def __and__(self, other: "Counter") -> "Counter":
        return _combined(self, other, lambda a, b: a if a < b else b)

    def __iadd__(self, other: "Counter") -> "Counter":
        return self._become(self + other)

    def __isub__(self, other: "Counter") -> "Counter":
        return self._become(self - other)

    def __ior__(self, other: Any) -> "Counter":
        return self._become(self | other)

    def __iand__(self, other: "Counter") -> "Counter":
        return self._become(self & other)

    def _become(self, other: "Counter") -> "Counter":
        self.clear()
        dict.update(self, other)
        return self

    @lazy
    def update(self, items: Any = None) -> None:  # type: ignore[override]
        for key, count in _counts(items):
            self[key] = self[key] + count

    @lazy
    def subtract(self, items: Any = None) -> None:
        for key, count in _counts(items):
            self[key] = self[key] - count

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: Any = None) -> list[tuple[Any, Any]]:
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Iterator[Any]:
        for key, count in self.items():
            for _ in range(count):
                yield key


@lazy
def _counts(items: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(items, dict):
        for item in items.items():
            yield item
    elif items is not None:
        for key in items:
            yield (key, 1)


def _keys_of_both(first: Counter, second: Counter) -> list[Any]:
    if not isinstance(second, Counter):
        refuse(f"a Counter cannot be combined with a '{type_name(second)}'", "make that a Counter")
    return list(first) + [key for key in second if key not in first]


def _combined(first: Counter, second: Counter, combine: Callable[[Any, Any], Any]) -> Counter:
    result = Counter()
    for key in _keys_of_both(first, second):
        count = combine(first[key], second[key])
        if count > 0:
            result[key] = count
    return result
