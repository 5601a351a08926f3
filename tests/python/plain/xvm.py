"""What the names of `xvm` mean with no compiler.

Each fork is a thread, so that it can wait in `take`, but only one task runs at a time.
"""

import copy
import io
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

Vector = Matrix = np.ndarray

# The task that runs holds this lock.
_turn = threading.Condition(threading.Lock())
_turn.acquire()
# For each key and place, the value and the number of takes that it has left.
_segments: dict[tuple, tuple[Any, float]] = {}


def _wait_until(condition: Callable[[], Any]) -> None:
    printed = sys.stdout
    _turn.notify_all()
    _turn.wait_for(condition)
    sys.stdout = printed


class _Task:
    def __init__(self, call: Callable[[], Any]) -> None:
        self.printed = io.StringIO()
        self.started = self.ended = False
        self.value = self.error = None
        threading.Thread(target=self._run, args=(call,), daemon=True).start()
        # It runs first, so that it sees the globals as they are now.
        _wait_until(lambda: self.started)

    def _run(self, call: Callable[[], Any]) -> None:
        with _turn:
            self.started, sys.stdout = True, self.printed
            try:
                self.value = copy.deepcopy(call())
            except Exception as error:
                self.error = error
            self.ended = True
            _turn.notify_all()

    def result(self) -> Any:
        _wait_until(lambda: self.ended)
        sys.stdout.write(self.printed.getvalue())
        self.printed.truncate(0)
        if self.error:
            raise self.error
        return self.value


def jit(function: Any = None, **options: Any) -> Any:
    """Numba's form may have a signature in place of the function."""
    return function if callable(function) else jit


def prange(*bounds: int, node: Any = None, requires: Any = None, rank: Any = None) -> range:
    return range(*bounds)


def fork(
    function: Callable,
    *arguments: Any,
    node: Any = None,
    requires: Any = None,
    rank: Any = None,
    **keywords: Any,
) -> _Task:
    arguments, keywords = copy.deepcopy((arguments, keywords))
    return _Task(lambda: function(*arguments, **keywords))


def put(key: str, value: Any, *at: int, takes: int | str = 1) -> None:
    _segments[key, at] = copy.deepcopy(value), float("inf") if takes == "all" else takes


def take(key: str, *at: int) -> Any:
    _wait_until(lambda: (key, at) in _segments)
    value, takes = _segments.pop((key, at))
    if takes > 1:
        _segments[key, at] = value, takes - 1
    return copy.deepcopy(value)


def migrate(node: Any = None, requires: Any = None, rank: Any = None) -> None:
    """Changes no value."""


def checkpoint() -> None:
    """Changes no value."""


def progress(done: int, total: int) -> None:
    """Prints nothing on standard output."""


def output(name: str, value: Any) -> None:
    numbers = np.ravel(value).tolist()
    print(f"{name}:", *(int(it) if isinstance(it, bool) else it for it in numbers))
