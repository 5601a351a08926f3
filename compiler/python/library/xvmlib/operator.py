"""Python's `operator`."""

from collections.abc import Callable
from typing import Any

from xvmlib import builtins
from xvmlib.builtins.operators import as_index
from xvmlib.machine import fixed, get, is_constant, wrong_type


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def pow(a: Any, b: Any, /) -> Any:
    return a ** b


def matmul(a: Any, b: Any, /) -> Any:
    return a @ b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def lshift(a: Any, b: Any, /) -> Any:
    return a << b


def rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def lt(a: Any, b: Any, /) -> Any:
    return a < b


def le(a: Any, b: Any, /) -> Any:
    return a <= b


def eq(a: Any, b: Any, /) -> Any:
    return a == b


def ne(a: Any, b: Any, /) -> Any:
    return a != b


def ge(a: Any, b: Any, /) -> Any:
    return a >= b


def gt(a: Any, b: Any, /) -> Any:
    return a > b


def neg(a: Any, /) -> Any:
    return -a


def pos(a: Any, /) -> Any:
    return +a


def invert(a: Any, /) -> Any:
    return ~a


def not_(a: Any, /) -> Any:
    return not a


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def contains(a: Any, b: Any, /) -> bool:
    return b in a


def _getter(read: Callable[[Any, Any], Any], keys: tuple[Any, ...]) -> Callable[[Any], Any]:
    if len(keys) == 0:
        wrong_type("a getter expected 1 argument, got 0")
    if len(keys) == 1:
        return lambda value: read(value, keys[0])
    return lambda value: tuple(read(value, key) for key in keys)


def itemgetter(*items: Any) -> Callable[[Any], Any]:
    # With a constant index, a tuple's other items do not add their types to the result.
    keys = tuple(fixed(k) if isinstance(k, int) and is_constant(k) else k for k in items)
    return _getter(getitem, keys)


def attrgetter(*names: str) -> Callable[[Any], Any]:
    return _getter(lambda value, name: get(value, name), names)


abs = builtins.abs
index = as_index
truth = bool
