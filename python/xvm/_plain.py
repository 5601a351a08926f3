"""What xvm's names mean in code that CPython runs. In compiled code the compiler knows them."""

import copy
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

_T = TypeVar("_T")

if TYPE_CHECKING:
    from concurrent.futures import Future
    from typing import Annotated, TypeAlias

    from numpy.typing import NDArray

    Vector: TypeAlias = Annotated[NDArray[Any], _T] | NDArray[Any] | list[_T]
    Matrix: TypeAlias = Vector[_T]
else:

    class Vector:
        """The annotation of an input with one axis, as in `Vector[float]`."""

        __class_getitem__ = classmethod(type(list[int]))

    class Matrix(Vector):
        """The annotation of an input with two axes, as in `Matrix[int]`."""


# For each key and place, the value and the number of takes that it has left.
_segments: dict[tuple[str, tuple[int, ...]], tuple[Any, float]] = {}
_changed = threading.Condition()


class _Task(threading.Thread):
    def __init__(self, call: Callable[[], Any]) -> None:
        from concurrent.futures import Future

        super().__init__(daemon=True)
        self.call = call
        self.future: Future[Any] = Future()
        self.has_paused = threading.Event()

    def run(self) -> None:
        try:
            self.future.set_result(self.call())
        except BaseException as error:
            self.future.set_exception(error)
        self.has_paused.set()


def prange(*bounds: int, node: str | None = None, requires: str | None = None, rank: str | None = None) -> range:
    """A `range` whose iterations may run in parallel, with the result of the plain loop."""
    return range(*bounds)


def fork(
    function: Callable[..., _T],
    /,
    *arguments: Any,
    node: str | None = None,
    requires: str | None = None,
    rank: str | None = None,
    **keywords: Any,
) -> "Future[_T]":
    """Starts a task, which sees its arguments as they are now. `result()` waits for it."""
    arguments, keywords = copy.deepcopy((arguments, keywords))
    task = _Task(lambda: function(*arguments, **keywords))
    task.start()
    # It runs first, until it ends or waits in `take`, so that it sees the globals as they are now.
    task.has_paused.wait()
    return task.future


def put(key: str, value: Any, *at: int, takes: int | str = 1) -> None:
    """Leaves a copy of a value for `takes` takers, or for "all"."""
    with _changed:
        _segments[key, at] = copy.deepcopy(value), float("inf" if takes == "all" else takes)
        _changed.notify_all()


def take(key: str, *at: int) -> Any:
    """Waits for what `put` leaves, and gives it."""
    with _changed:
        if (key, at) not in _segments and isinstance(task := threading.current_thread(), _Task):
            task.has_paused.set()
        _changed.wait_for(lambda: (key, at) in _segments)
        value, takes = _segments.pop((key, at))
        if takes > 1:
            _segments[key, at] = value, takes - 1
    return copy.deepcopy(value)


def migrate(node: str | None = None, requires: str | None = None, rank: str | None = None) -> None:
    """Moves the task to another node of a cluster."""


def checkpoint() -> None:
    """Takes a checkpoint now, if the job keeps them."""


def progress(done: float, total: float) -> None:
    """Tells whoever watches how far the job is."""


def output(name: str, value: Any) -> None:
    """Adds a number or an array to a program's named output. In a call it is printed."""
    import numpy as np

    print(f"{name}:", *(int(it) if isinstance(it, bool) else it for it in np.ravel(value).tolist()))
