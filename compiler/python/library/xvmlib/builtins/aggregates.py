"""The built-in functions that make one value of many."""

from typing import Any

from xvmlib.builtins.iteration import settled
from xvmlib.machine import force, instruction, is_constant, lazy, raw, type_name, typed, unsplit, wrong_type


@lazy
@unsplit
def sum(iterable: Any, start: Any = 0) -> Any:
    total = force(start)
    for item in settled(iterable):
        total = force(total + item)
    return total


@lazy
def any(iterable: Any) -> bool:
    for item in iterable:
        if item:
            return True
    return False


@lazy
def all(iterable: Any) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


@lazy
def sorted(iterable: Any, *, key: Any = None, reverse: Any = False) -> Any:
    items = list(iterable)
    items.sort(key=key, reverse=reverse)
    return items


@lazy
def min(*args: Any, key: Any = None, **default: Any) -> Any:
    return _extreme("min", args, key, default)


@lazy
def max(*args: Any, key: Any = None, **default: Any) -> Any:
    return _extreme("max", args, key, default)


def _are_mixed_ints(items: Any) -> bool:
    names = tuple(type_name(item) for item in items)
    others = tuple(name for name in names if not is_constant(name) or name != "int" and "numpy.int" not in name)
    return len(others) == 0 and len(tuple(name for name in names if name != names[0])) > 0


def _extreme_int(op: str, items: Any) -> Any:
    """The value needs no branch. Those that find its type go away where nothing looks at that."""
    value = raw(items[0])
    for item in items[1:]:
        value = instruction(op, value, raw(item))
    for item in items[:-1]:
        if raw(item) == value:
            return _retyped(item, value)
    return _retyped(items[-1], value)


def _retyped(like: Any, value: int) -> Any:
    return value if isinstance(like, int) else typed(like.dtype.name, value)


@lazy
def _extreme(name: str, args: Any, key: Any, default: Any) -> Any:
    if len(args) == 0 or len(default) > 1 or len(default) == 1 and default[0][0] != "default":
        wrong_type(f"{name}() takes values or one iterable, and the keywords `key` and `default`")
    if len(args) > 1 and key is None:
        items = force(args)
        if _are_mixed_ints(items):
            return _extreme_int("Min" if name == "min" else "Max", items)
        best = items[0]
        for item in items[1:]:
            best = item if (item < best if name == "min" else item > best) else best
        return best
    # Each is a tuple, so that `None` can say that there has been no item.
    found: Any = None
    for item in settled(args[0]) if len(args) == 1 else force(args):
        ranked = (item,) if key is None else (item, force(key(item)))
        if found is None or (ranked[-1] < found[-1] if name == "min" else ranked[-1] > found[-1]):
            found = ranked
    if found is not None:
        return found[0]
    if len(default) == 0:
        raise ValueError(f"{name}() arg is an empty sequence")
    return default[0][1]
