"""Python's `copy`, for numbers, containers, arrays and the program's objects."""

from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from xvmlib.builtins.attributes import converted, held_fields, held_names, is_programs
from xvmlib.builtins.sets import Members
from xvmlib.machine import address, class_of, has, rebuild_some, refuse, type_name


def _is_atomic(x: Any) -> bool:
    return x is None or isinstance(x, (int, float, complex, str, range, np.generic)) or _is_function(x)


def _is_function(x: Any) -> bool:
    return type_name(x) == "function"


def _with_fields(x: Any, convert: Callable[[Any], Any]) -> Any:
    return rebuild_some(class_of(x), held_names(x), converted(held_fields(x), convert))


def copy(x: Any) -> Any:
    if _is_atomic(x) or isinstance(x, tuple):
        return x
    if isinstance(x, np.ndarray):
        return np.copy(x)
    if is_programs(x):
        return x.__copy__() if has(x, "__copy__") else _with_fields(x, lambda field: field)
    if not (isinstance(x, (list, dict, Members, deque))):
        refuse(f"a '{type_name(x)}' cannot be copied", "make a new one from its fields")
    return x.copy()


def deepcopy(x: Any) -> Any:
    return _deep_copy(x, set())


def _deep_copy(x: Any, seen: set[int]) -> Any:
    if _is_atomic(x):
        return x
    if isinstance(x, tuple):
        items = tuple(_deep_copy(item, seen) for item in x)
        return type(x)(*items) if is_programs(x) else items
    if has(x, "__deepcopy__"):
        refuse("`__deepcopy__` is not supported", "call a method that makes the copy")
    # CPython would put one copy in both places.
    if address(x) in seen:
        raise NotImplementedError("deepcopy of a value that holds the same mutable value twice")
    seen.add(address(x))
    if is_programs(x):
        return _with_fields(x, lambda field: _deep_copy(field, seen))
    if isinstance(x, Members):
        return type(x)(_deep_copy(item, seen) for item in x)
    result = copy(x)
    if isinstance(x, dict):
        result.clear()
        for key, value in x.items():
            result[_deep_copy(key, seen)] = _deep_copy(value, seen)
    elif isinstance(x, (list, deque)):
        for k in range(len(x)):
            result[k] = _deep_copy(x[k], seen)
    return result
