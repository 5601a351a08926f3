"""Python's `functools`."""

from collections.abc import Callable
from typing import Any

from xvmlib.machine import lazy, wrong_type


@lazy
def reduce(function: Callable[[Any, Any], Any], iterable: Any, *initial: Any) -> Any:
    if len(initial) > 1:
        wrong_type("reduce expected at most 3 arguments")
    # The value so far is in a tuple, as it may be None.
    state = initial if len(initial) == 1 else None
    for item in iterable:
        state = (item,) if state is None else (function(state[0], item),)
    if state is None:
        raise TypeError("reduce() of empty iterable with no initial value")
    return state[0]


def partial(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Callable[..., Any]:
    def call(*more: Any, **more_keywords: Any) -> Any:
        return function(*arguments, *more, **keywords, **more_keywords)

    return call
